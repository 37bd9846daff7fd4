//! The words in which the layers above speak to each other and to users: squares, the names that
//! users type, limits and errors. They are plain data, and do no work.

mod choices;
mod device;
mod error;
mod fault;
pub mod limits;
mod names;
mod shard;
mod square;

pub use choices::{Base, Engine, Format, Job, Kernel, Order, Scheme};
pub use device::{AdapterInfo, AdapterType, Device};
pub use error::{
    CheckpointError, DeviceError, Error, GpuFault, Place, ReadError, ReadFault, RecordError,
};
pub use fault::{Attack, Fault};
pub use shard::Shard;
pub(crate) use square::FileName;
pub use square::{Direction, Square};

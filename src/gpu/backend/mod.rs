//! The GPU back end, on wgpu.
//!
//! | File | Job |
//! |---|---|
//! | `adapter` | Finds the GPUs |
//! | `class`, `table`, `schedule` | Plan and generate the shaders for the units with one number of white queens |
//! | `groups`, `batch` | Turn units into the shaders' input |
//! | `context`, `executor` | Compile shaders, and run batches |
//! | `counter` | Queues units, and sizes batches by measured time |

mod adapter;
mod batch;
mod class;
mod context;
mod counter;
mod executor;
mod groups;
mod parameters;
mod schedule;
mod table;
#[cfg(test)]
pub mod tests;

pub use adapter::list_adapters;

//! The machinery that engines share.

pub(crate) mod belief;
mod cost;
mod counting;
pub(crate) mod cover;
mod effort;
pub(crate) mod matching;
pub(crate) mod pipeline;
mod settle;
mod turns;
mod witness;

pub(crate) use cost::Cost;
pub(crate) use counting::{CountingEngine, Sample, Sampler, UnitCounter};
pub(crate) use effort::{Boxed, Effort, Search};
pub(crate) use settle::settle;
pub(crate) use turns::Turns;
pub(crate) use witness::Witness;

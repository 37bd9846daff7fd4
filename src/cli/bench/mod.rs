//! `bench`: times rivals in turn on each size, and checks what they print.

mod args;
mod chart;
mod compare;
mod count_in_text;
mod family;
mod files;
mod judge;
mod machine;
mod process;
mod report;
mod rival;
mod rounds;
mod stopwatch;
mod summary;
mod table;

pub use args::BenchArgs;
pub use rounds::run;
pub use stopwatch::StopwatchArgs;

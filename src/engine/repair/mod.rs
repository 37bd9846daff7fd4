//! Local search: [greedy] placement for a roomy board, and [annealing] for one whose blocked squares leave
//! the greedy queens nowhere to go.

mod annealing;
mod greedy;

pub use annealing::anneal;
pub use greedy::Repair;

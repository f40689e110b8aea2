//! Orders: what they say, how they travel, when they are refused and what they start.

mod check;
mod obey;
mod order;
mod refusal;

pub use order::{Command, Order};
pub use refusal::Refusal;
pub(super) use refusal::Verdict;

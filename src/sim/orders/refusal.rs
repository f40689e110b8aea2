//! The reasons for turning an order down.

use crate::error::{Error, ErrorKind};

/// Why an order is refused. The numbers are those of the header, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[repr(u32)]
#[allow(missing_docs, reason = "each variant's message is its documentation")]
pub enum Refusal {
    #[error("the order is malformed, or names something that the rules lack")]
    Malformed = 1,
    #[error("the seat is not in the match, or has been knocked out")]
    SeatIsOut = 2,
    #[error("none of the order's units is alive")]
    NoUnits = 3,
    #[error("one of the units belongs to someone else")]
    NotYours = 4,
    #[error("none of the units can do that")]
    Unable = 5,
    #[error("the point is off the map")]
    OffMap = 6,
    #[error("the target is gone or out of sight")]
    TargetUnseen = 7,
    #[error("that cannot be done to this target")]
    WrongTarget = 8,
    #[error("the target is an ally")]
    TargetIsAlly = 9,
    #[error("the target is not an ally")]
    TargetIsNotAlly = 10,
    #[error("there are not enough resources")]
    CannotAfford = 11,
    #[error("there is not enough supply")]
    NoSupply = 12,
    #[error("a prerequisite is missing")]
    MissingRequirement = 13,
    #[error("the limit for that has been reached")]
    LimitReached = 14,
    #[error("the queue is full")]
    QueueFull = 15,
    #[error("the site is blocked")]
    SiteBlocked = 16,
    #[error("the site is outside the team's territory")]
    OutsideTerritory = 17,
    #[error("the site must touch water")]
    NeedsShore = 18,
    #[error("a building there would cut a lane")]
    BlocksLane = 19,
    #[error("there is not enough mana")]
    NoMana = 20,
    #[error("the ability is cooling down")]
    CoolingDown = 21,
    #[error("there is nothing to cancel")]
    NothingToCancel = 22,
    #[error("trade needs a second market, of the trader's own")]
    NoHomeMarket = 23,
    #[error("the rules do not allow that")]
    Forbidden = 24,
}

pub(in crate::sim) type Verdict = Result<(), Refusal>;

impl Refusal {
    /// Refuses for this reason unless `fine`.
    pub(in crate::sim) fn unless(self, fine: bool) -> Verdict {
        if fine { Ok(()) } else { Err(self) }
    }
}

impl From<Refusal> for Error {
    fn from(refusal: Refusal) -> Self {
        ErrorKind::Refused.because(format!("the order is refused: {refusal}"))
    }
}

//! Instep runs a strategy game's battle identically on every machine and keeps eight players in
//! it. Games use it through `include/instep.h`. This Rust interface is for a Rust game with a
//! simulation of its own ([`play`]), and for tools that run worlds and verify replays.
//!
//! ```
//! use instep::{Rules, Setup, World};
//!
//! let (rules, setup) = (Rules::builtin("skirmish")?, Setup::new(7, 2));
//! let map = setup.choose_map(&rules, None)?;
//! let mut world = World::new(rules.into(), map.into(), &setup)?;
//! world.tick()?;
//! println!("{:016x}", world.hash());
//! # Ok::<(), instep::Error>(())
//! ```
//!
//! What these pages show is kept for good. Hidden items serve Instep's own command line, bindings
//! and benchmarks, and may change.
#![warn(unnameable_types, clippy::exhaustive_enums, clippy::exhaustive_structs)]

#[cfg(target_endian = "big")]
compile_error!("snapshots and hashes read columns as little-endian bytes");

mod analysis;

mod codec;

mod error;

#[doc(hidden)]
#[expect(clippy::exhaustive_structs, reason = "they grow by their `size`")]
pub mod ffi;

#[cfg(all(any(test, fuzzing), feature = "udp"))]
#[doc(hidden)]
pub mod fuzz;

#[doc(hidden)]
pub mod golden;

#[cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
mod map;

#[cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
mod math;

#[cfg(test)]
mod memory_cap;

#[cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
mod nav;

mod owner;

pub mod play;

mod replay;

#[cfg(feature = "udp")]
#[doc(hidden)]
pub mod server;

mod session;

mod transport;

mod turn;

#[cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
pub mod room;

#[cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
mod rules;

#[cfg_attr(not(test), deny(clippy::disallowed_types, clippy::float_arithmetic))]
mod sim;

pub use error::{Error, ErrorKind, Result};
pub use map::Map;
pub use math::{Fx, Vec2};
pub use rules::{AbilityId, FactionId, KindId, PerkId, ResourceId, Strength, UpgradeId};
pub use rules::{Rulebook, Rules};
pub use sim::{Command, Control, Order, Outcome, Refusal, SeatSetup, Setup, UnitId, World};

#[doc(hidden)]
pub use {
    codec::replace_file,
    map::{MapUpgrade, RouteQuery},
    nav::Pathfinder,
    rules::{Recipe, RecipeCommand},
    sim::{Autoplay, Battle},
};

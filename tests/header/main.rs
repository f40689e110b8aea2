//! The library as a game sees it: only through the functions of `include/instep.h`.
#![allow(unsafe_code, reason = "these are calls to the C interface")]
#![allow(clippy::needless_update, reason = "`sized!` fills in the rest, even if that is nothing")]

mod support;

mod analysis;

mod conventions;

#[cfg(target_os = "linux")]
mod limits;

mod map;

mod matches;

mod maths;

mod rules;

mod selftest;

mod square;

mod world;

//! The command line, run as real processes.

mod peer;
mod support;

mod usage;

mod balance;

#[cfg(target_os = "linux")]
mod files;

mod map;

mod matches;

mod rules;

mod run;

mod replay;
mod selftest;
mod server;

//! Fuzzes the target that `INSTEP_FUZZ_TARGET` names, in the current folder.
//!
//! It writes the target's seeds to `corpus/`. The first input to panic at each place in the code
//! goes to `findings/`, and the search goes on.
//!
//! Refused inputs soon crowd out the rest. With `INSTEP_FUZZ_DEEP=1` they are still tried, but only
//! accepted ones are built upon.

#![no_main]

use std::sync::{LazyLock, Mutex};
use std::{env, fs, io, panic};

use instep::fuzz::{TARGETS, Target, mutate};
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target, fuzzer_mutate};

static TARGET: LazyLock<&Target> = LazyLock::new(|| {
    let name = env::var("INSTEP_FUZZ_TARGET").unwrap_or_default();
    let target = TARGETS.iter().find(|target| target.name == name);
    target.unwrap_or_else(|| panic!("the targets are {:?}", TARGETS.map(|target| target.name)))
});

static IS_DEEP: LazyLock<bool> =
    LazyLock::new(|| env::var("INSTEP_FUZZ_DEEP").is_ok_and(|value| value == "1"));

/// The place and the message of the current input's panic.
static PANIC: Mutex<Option<(String, String)>> = Mutex::new(None);

fn prepare() -> Result<(), Box<dyn std::error::Error>> {
    fs::create_dir_all("corpus")?;
    fs::create_dir_all("findings")?;
    for (number, seed) in TARGET.seeds()?.iter().enumerate() {
        fs::write(format!("corpus/seed-{number}"), seed)?;
    }
    // Without a search, the inputs are given as files, and a panic is there to be seen.
    if env::args().any(|argument| argument.starts_with("-max_total_time")) {
        panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            *PANIC.lock().unwrap() = Some((place.replace(['/', ':'], "-"), panic.to_string()));
        }));
    }
    Ok(())
}

fn keep_finding(input: &[u8]) -> io::Result<()> {
    let (place, message) = PANIC.lock().unwrap().take().unwrap_or_default();
    let path = format!("findings/{place}");
    if !fs::exists(&path)? {
        eprintln!("{path}: {message}");
        fs::write(path, input)?;
    }
    Ok(())
}

fuzz_target!(init: prepare().unwrap(), |input: &[u8]| -> Corpus {
    match panic::catch_unwind(|| TARGET.run(input)) {
        Ok(outcome) if outcome.is_ok() || !*IS_DEEP => return Corpus::Keep,
        Ok(_) => {}
        Err(_) => keep_finding(input).unwrap(),
    }
    Corpus::Reject
});

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    if seed.is_multiple_of(2) {
        return fuzzer_mutate(data, size, max_size);
    }
    let mut input = data[..size].to_vec();
    mutate(&mut input, seed.into());
    input.truncate(max_size);
    data[..input.len()].copy_from_slice(&input);
    input.len()
});

//! The limits of `docs/limits.md`, from both sides, each test in a process whose memory is capped.

mod claims;
mod maps;
mod matches;
mod rules;
mod worlds;

use std::ffi::CString;
use std::process::Command;
use std::ptr::{null, null_mut};

use instep::ffi::*;

use crate::support::*;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Runs the calling test again in a process that may map `mib` MiB, its own code and stacks included.
fn capped(mib: usize, test: impl FnOnce()) {
    const IS_CAPPED: &str = "INSTEP_TEST_IS_CAPPED";
    if std::env::var_os(IS_CAPPED).is_some() {
        return test();
    }
    let output = Command::new("sh")
        .args(["-c", &format!("ulimit -v {} && exec \"$0\" \"$@\"", mib * KIB)])
        .arg(std::env::current_exe().unwrap())
        .args([std::thread::current().name().unwrap(), "--exact", "--include-ignored"])
        // glibc would reserve 64 MiB for each thread.
        .envs([(IS_CAPPED, "1"), ("MALLOC_ARENA_MAX", "1")])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success() && said.contains(" 1 passed"), "{}: {said}", output.status);
}

/// `attempt` must be refused just past `limit`, with `words` in the message, and then work at it.
#[track_caller]
fn holds(limit: usize, words: &str, mut attempt: impl FnMut(usize) -> InstepResult) {
    is_refused(attempt(limit + 1), words);
    ok(attempt(limit));
}

#[track_caller]
fn is_refused(result: InstepResult, words: &str) {
    assert!(![INSTEP_OK, INSTEP_ERROR_INTERNAL].contains(&result), "{result}: {}", last_error());
    fails(result, result, words);
}

/// Text of exactly this many bytes, which has half as many letters.
fn letters(bytes: usize) -> CString {
    CString::new("é".repeat(bytes / 2) + &"e".repeat(bytes % 2)).unwrap()
}

/// `file` with a comment that brings it to `size` bytes.
fn padded(file: &str, size: usize) -> String {
    format!("{file}\n#{}", "x".repeat(size - file.len() - 2))
}

/// Makes a handle and frees it.
fn made<H>(
    make: impl FnOnce(*mut *mut H) -> InstepResult,
    free: unsafe extern "C" fn(*mut H),
) -> InstepResult {
    let mut handle = null_mut();
    let result = make(&mut handle);
    unsafe { free(handle) };
    result
}

fn parse_rules(file: &str) -> InstepResult {
    let (bytes, length) = (file.as_ptr().cast(), file.len());
    made(|rules| unsafe { instep_rules_parse(bytes, length, null(), rules) }, instep_rules_free)
}

fn parse_map(file: &str) -> InstepResult {
    made(|map| unsafe { instep_map_parse(file.as_ptr().cast(), file.len(), map) }, instep_map_free)
}

/// The header's name for a kind, a lane or a region.
fn name(text: &str) -> [std::ffi::c_char; INSTEP_MAP_NAME_SIZE] {
    std::array::from_fn(|at| text.as_bytes().get(at).map_or(0, |&byte| byte as _))
}

//! The limits of `docs/limits.md`, from both sides, each test in a process whose memory is capped.

mod claims;
mod dense;
mod maps;
mod matches;
#[path = "../../../src/memory_cap.rs"]
mod memory_cap;
mod party;
mod rules;
mod worlds;

use std::ffi::CString;
use std::ptr::{null, null_mut};

use instep::ffi::*;

use crate::support::*;
use memory_cap::capped;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// `attempt` must pass a limit just past `limit`, with `words` in the message, and then work at it.
#[track_caller]
fn holds(limit: usize, words: &str, attempt: impl FnMut(usize) -> InstepResult) {
    holds_as(INSTEP_ERROR_LIMIT_EXCEEDED, limit, words, attempt);
}

/// As [`holds`], where the refusal has another code.
#[track_caller]
fn holds_as(
    code: InstepResult,
    limit: usize,
    words: &str,
    mut attempt: impl FnMut(usize) -> InstepResult,
) {
    fails(attempt(limit + 1), code, words);
    ok(attempt(limit));
}

#[track_caller]
fn is_over(result: InstepResult, words: &str) {
    fails(result, INSTEP_ERROR_LIMIT_EXCEEDED, words);
}

/// `item` this many times, with each `N` in it counting from 0.
fn each(count: usize, item: &str) -> String {
    (0..count).map(|number| item.replace('N', &number.to_string())).collect()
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

//! Single outputs, arrays of plain numbers, and text.

use std::ffi::{CStr, c_char, c_void};
use std::ptr::NonNull;

use crate::error::{ErrorKind, Result, ensure};

pub(crate) fn not_null<T>(pointer: *const T, name: &str) -> Result<NonNull<T>> {
    NonNull::new(pointer.cast_mut())
        .ok_or_else(|| ErrorKind::InvalidArgument.because(format!("`{name}` is a null pointer")))
}

/// A place for one result, known not to be null.
pub(crate) struct Out<T>(NonNull<T>);

pub(crate) unsafe fn out<T>(pointer: *mut T, name: &str) -> Result<Out<T>> {
    not_null(pointer, name).map(Out)
}

impl<T> Out<T> {
    /// Returns `Ok`, so that it can end a call's body.
    pub fn set(self, value: T) -> Result<()> {
        unsafe { self.0.write_unaligned(value) };
        Ok(())
    }
}

/// Refuses a count that no real array has, such as a negative number cast to `size_t`.
pub(super) fn addressable(count: usize, stride: usize, name: &str) -> Result<()> {
    let fits = count.checked_mul(stride).is_some_and(|bytes| isize::try_from(bytes).is_ok());
    ensure!(fits, InvalidArgument, "`{name}` cannot have {count} elements");
    Ok(())
}

/// The caller's bytes, ids or other plain numbers. An empty array may be null.
pub(crate) unsafe fn slice<'a, T>(first: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    let first = not_null(first, name)?;
    addressable(count, size_of::<T>(), name)?;
    ensure!(first.is_aligned(), InvalidArgument, "`{name}` is not aligned for its type");
    Ok(unsafe { std::slice::from_raw_parts(first.as_ptr(), count) })
}

/// A copy of the caller's bytes, made only once they are known to be at most `limit`.
pub(crate) unsafe fn copy_bytes(
    first: *const c_void,
    length: usize,
    limit: usize,
    name: &str,
) -> Result<Vec<u8>> {
    ensure!(length <= limit, LimitExceeded, "`{name}` has {length} bytes; the limit is {limit}");
    unsafe { slice(first.cast(), length, name) }.map(<[u8]>::to_vec)
}

/// The caller's zero-terminated UTF-8.
pub(crate) unsafe fn text<'a>(text: *const c_char, name: &str) -> Result<&'a str> {
    unsafe { CStr::from_ptr(not_null(text, name)?.as_ptr()) }.to_str().map_err(|error| {
        ErrorKind::InvalidArgument.because(format!("`{name}` is not UTF-8: {error}"))
    })
}

/// As [`text`], where null means that none is given.
pub(crate) unsafe fn optional_text<'a>(
    pointer: *const c_char,
    name: &str,
) -> Result<Option<&'a str>> {
    (!pointer.is_null()).then(|| unsafe { text(pointer, name) }).transpose()
}

/// The rule for every caller-owned buffer: reports the `needed` length, and returns the buffer
/// unless the caller only asked for that length.
pub(crate) unsafe fn room_for<T>(
    needed: usize,
    buffer: *mut T,
    capacity: usize,
    length: *mut usize,
) -> Result<Option<NonNull<T>>> {
    unsafe { out(length, "length") }?.set(needed)?;
    let fits = buffer.is_null() || needed <= capacity;
    ensure!(fits, BufferTooSmall, "the buffer has room for {capacity}, but {needed} are needed");
    Ok(NonNull::new(buffer))
}

/// Copies plain numbers to the caller's buffer.
pub(crate) unsafe fn write_slice<T: Copy>(
    values: &[T],
    buffer: *mut T,
    capacity: usize,
    length: *mut usize,
) -> Result<()> {
    if let Some(buffer) = unsafe { room_for(values.len(), buffer, capacity, length)? } {
        let bytes = buffer.cast::<u8>().as_ptr();
        unsafe { bytes.copy_from_nonoverlapping(values.as_ptr().cast(), size_of_val(values)) };
    }
    Ok(())
}

/// As [`write_slice`], for a `void *`. Casting that at the call would let the values' type decide
/// what `capacity` counts.
pub(crate) unsafe fn write_bytes(
    bytes: &[u8],
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> Result<()> {
    unsafe { write_slice(bytes, buffer.cast(), capacity, length) }
}

/// Copies text and a terminating zero, which `length` counts. That zero already marks the end, so
/// `length` may be null when there is a buffer.
pub(crate) unsafe fn write_text(
    text: &str,
    buffer: *mut c_char,
    capacity: usize,
    length: *mut usize,
) -> Result<()> {
    let mut unwanted = 0;
    let length = if length.is_null() && !buffer.is_null() { &raw mut unwanted } else { length };
    unsafe { write_slice(&[text.as_bytes(), &[0]].concat(), buffer.cast(), capacity, length) }
}

//! Structs that can grow. One passed alone begins with `size: u32`; a row of an array has no such
//! field, because the array's stride says how large the caller believes it to be.

use std::marker::PhantomData;
use std::ptr::NonNull;

use super::buffer::{addressable, not_null, room_for};
use crate::error::{Result, ensure};

/// A `#[repr(C)]` struct of numbers and pointers with no implicit padding, all zero by default.
pub(crate) trait Record: Copy + Default {
    /// The size in the first release that had it. Write the number here when adding a field.
    const OLDEST_SIZE: usize = size_of::<Self>();

    /// A field that a caller must leave zero, so that a later release can give it a meaning.
    fn reserved(&self) -> u32 {
        0
    }
}

/// No struct will grow this far, so a larger size is one that was never set.
const LARGEST_SIZE: usize = 4096;
const SIZE_FIELD: usize = size_of::<u32>();

/// `field` is "size" or "stride".
fn plausible<T: Record>(size: usize, name: &str, field: &str) -> Result<()> {
    ensure!(
        (T::OLDEST_SIZE..=LARGEST_SIZE).contains(&size),
        InvalidArgument,
        "the {field} of `{name}` is {size}; set it to the struct's sizeof, which is {} here",
        size_of::<T>()
    );
    Ok(())
}

unsafe fn declared_size<T: Record>(record: *const T, name: &str) -> Result<(NonNull<u8>, usize)> {
    let start = not_null(record, name)?;
    let size = unsafe { start.cast::<u32>().read_unaligned() } as usize;
    plausible::<T>(size, name, "size")?;
    Ok((start.cast(), size))
}

/// Fields that an older caller lacks are zero; those that only a newer one has must be.
unsafe fn read<T: Record>(start: NonNull<u8>, size: usize, name: &str) -> Result<T> {
    let known = size.min(size_of::<T>());
    let tail = unsafe { std::slice::from_raw_parts(start.as_ptr().add(known), size - known) };
    let mut record = T::default();
    unsafe { NonNull::from_mut(&mut record).cast::<u8>().copy_from_nonoverlapping(start, known) };
    ensure!(
        record.reserved() == 0 && tail.iter().all(|&byte| byte == 0),
        Incompatible,
        "`{name}` sets a reserved field, or a field from a newer header than this library's"
    );
    Ok(record)
}

/// Writes bytes `from..size` of `record`, with zeros for fields that only a newer caller has.
unsafe fn write<T: Record>(record: &T, start: NonNull<u8>, from: usize, size: usize) {
    let known = size.min(size_of::<T>());
    let source = NonNull::from_ref(record).cast::<u8>();
    unsafe {
        start.add(from).copy_from_nonoverlapping(source.add(from), known - from);
        start.add(known).write_bytes(0, size - known);
    }
}

/// The caller's struct, which begins with its size.
pub(crate) unsafe fn read_struct<T: Record>(record: *const T, name: &str) -> Result<T> {
    let (start, size) = unsafe { declared_size(record, name)? };
    unsafe { read(start, size, name) }
}

/// A struct to fill, whose size the caller has set and keeps.
pub(crate) struct OutStruct<T> {
    start: NonNull<u8>,
    size: usize,
    record: PhantomData<T>,
}

pub(crate) unsafe fn out_struct<T: Record>(record: *mut T, name: &str) -> Result<OutStruct<T>> {
    let (start, size) = unsafe { declared_size(record, name)? };
    Ok(OutStruct { start, size, record: PhantomData })
}

impl<T: Record> OutStruct<T> {
    /// Ignores `record.size`. Returns `Ok`, so that it can end a call's body.
    pub fn set(self, record: T) -> Result<()> {
        unsafe { write(&record, self.start, SIZE_FIELD, self.size) };
        Ok(())
    }
}

/// The caller's array of at most `limit` structs. An empty one may be null and have any stride.
pub(crate) unsafe fn read_rows<T: Record>(
    rows: *const T,
    count: usize,
    stride: usize,
    limit: usize,
    name: &str,
) -> Result<Vec<T>> {
    if count == 0 {
        return Ok(Vec::new());
    }
    let first = not_null(rows, name)?.cast::<u8>();
    ensure!(count <= limit, LimitExceeded, "`{name}` has {count} rows; the limit is {limit}");
    plausible::<T>(stride, name, "stride")?;
    addressable(count, stride, name)?;
    (0..count).map(|row| unsafe { read(first.add(row * stride), stride, name) }).collect()
}

/// Fills the caller's array of structs, and says whether it did: with a null buffer the caller only
/// asks for the count, so nothing may be consumed.
pub(crate) unsafe fn write_rows<T: Record>(
    rows: impl ExactSizeIterator<Item = T>,
    buffer: *mut T,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> Result<bool> {
    if !buffer.is_null() {
        plausible::<T>(stride, "buffer", "stride")?;
    }
    let count = rows.len();
    let Some(first) = (unsafe { room_for(count, buffer, capacity, length)? }) else {
        return Ok(false);
    };
    for (index, row) in rows.take(count).enumerate() {
        unsafe { write(&row, first.cast::<u8>().add(index * stride), 0, stride) };
    }
    Ok(true)
}

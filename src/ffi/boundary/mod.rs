//! The conventions of the header, each written once. An exported function is a few lines of these.
//!
//! `name` parameters are the C parameter's name, for the error message. Take every output (`out`,
//! `out_struct`) before changing anything, so that a bad pointer leaves the object as it was.

mod buffer;
mod handle;
mod record;
#[cfg(test)]
mod tests;

pub(super) use buffer::{
    copy_bytes, not_null, optional_text, out, room_for, slice, text, write_bytes, write_slice,
    write_text,
};
pub(super) use handle::{
    Guarded, Handle, borrow, create, free, guard, hand_out, handle, with, with_mut,
};
pub(super) use record::{Record, out_struct, read_rows, read_struct, write_rows};

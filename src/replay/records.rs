//! The unpacked stream: the header, then records.
//!
//! A record's first byte holds, in its high half, how many ticks run before it, and in its low half
//! what it is. Orders are nearly all of a replay, so that byte also holds an order's seat.

use super::Fact;
use crate::codec::{self, Decode};
use crate::error::{ErrorKind, Result};
use crate::turn::Input;

/// Values below this one are an order from that seat.
const INPUT: u8 = 8;
const FINGERPRINT: u8 = 9;
const END: u8 = 10;
/// Followed by a number of ticks that is too large for half a byte.
const WAIT: u8 = 11;
const LEADER: u8 = 12;
const SHORT_WAIT: u32 = 15;
/// Well above the largest order that a session seals.
const MAX_RECORD_BYTES: usize = 16 << 20;

pub(super) enum Record {
    Fact(Fact),
    Fingerprint(u64),
    /// With the final hash, if the writer saw the match to its end.
    End(Option<u64>),
    /// Only says that ticks have run.
    Nothing,
}

pub(super) fn write_header(header: &[u8]) -> Vec<u8> {
    codec::encode(header)
}

/// Appends a record that comes `wait` ticks after the one before it.
pub(super) fn write(wait: u32, record: &Record, stream: &mut Vec<u8>) {
    let head = |what: u8| (wait as u8) << 4 | what;
    match record {
        Record::Nothing => codec::encode_into(&(WAIT, wait), stream),
        _ if wait > SHORT_WAIT => {
            write(wait, &Record::Nothing, stream);
            write(0, record, stream);
        }
        Record::Fact(Fact::Input(Input::Order { seat, bytes })) if *seat < INPUT => {
            codec::encode_into(&(head(*seat), bytes), stream);
        }
        Record::Fact(Fact::Input(input)) => codec::encode_into(&(head(INPUT), input), stream),
        Record::Fact(Fact::Leader(member)) => codec::encode_into(&(head(LEADER), member), stream),
        Record::Fingerprint(hash) => codec::encode_into(&(head(FINGERPRINT), hash), stream),
        Record::End(hash) => codec::encode_into(&(head(END), hash), stream),
    }
}

pub(super) struct Reader<'a> {
    length: usize,
    rest: &'a [u8],
}

/// Running out of bytes is how a cut stream ends, and no error.
fn unless_cut<T>(read: Result<T>) -> Result<Option<T>> {
    match read {
        Err(error) if error.kind() == ErrorKind::Truncated => Ok(None),
        other => other.map(Some).map_err(|error| error.within("the replay")),
    }
}

impl<'a> Reader<'a> {
    pub fn new(stream: &'a [u8]) -> Self {
        Self { length: stream.len(), rest: stream }
    }

    pub fn offset(&self) -> usize {
        self.length - self.rest.len()
    }

    pub fn header(&mut self) -> Result<Option<Vec<u8>>> {
        let length = unless_cut(self.value::<u32>())?;
        Ok(length.and_then(|length| self.rest.split_off(..length as usize)).map(<[u8]>::to_vec))
    }

    /// The next whole record, and how many ticks run before it.
    pub fn next(&mut self) -> Result<Option<(u32, Record)>> {
        unless_cut(self.record())
    }

    fn record(&mut self) -> Result<(u32, Record)> {
        let head: u8 = self.value()?;
        let record = match head & 15 {
            seat @ ..INPUT => {
                Record::Fact(Fact::Input(Input::Order { seat, bytes: self.value()? }))
            }
            INPUT => Record::Fact(Fact::Input(self.value()?)),
            LEADER => Record::Fact(Fact::Leader(self.value()?)),
            FINGERPRINT => Record::Fingerprint(self.value()?),
            END => Record::End(self.value()?),
            WAIT => return Ok((self.value()?, Record::Nothing)),
            other => return Err(ErrorKind::Corrupt.because(format!("unknown record {other}"))),
        };
        Ok((u32::from(head >> 4), record))
    }

    fn value<T: Decode<()>>(&mut self) -> Result<T> {
        codec::decode_front::<T, MAX_RECORD_BYTES>(&mut self.rest)
    }
}

//! Values to bytes and back: the only caller of bincode, the hash and the compressor.

mod file;
mod format;
mod record;
mod text;
mod toml_limits;

pub(crate) use bincode::{Decode, Encode};
pub use file::replace_file;
pub(crate) use file::{check_writable, file_error, read_file, replace_secret_file};
pub(crate) use format::Format;
pub(crate) use record::record;
pub(crate) use text::{explain_toml, line_at};
pub(crate) use toml_limits::TomlLimits;

use bincode::de::Decoder;
use bincode::error::DecodeError;

use crate::error::{Error, ErrorKind, Result, ensure};

/// The 64-bit hash behind every fingerprint and checksum (XXH3).
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64(bytes)
}

/// Extends a running hash with more bytes.
pub(crate) fn chain(previous: u64, bytes: &[u8]) -> u64 {
    xxhash_rust::xxh3::xxh3_64_with_seed(bytes, previous)
}

/// The hash of what [`encode`] would give, without allocating.
pub(crate) fn hash_encoded<T: Encode + ?Sized>(value: &T) -> u64 {
    let mut hasher = xxhash_rust::xxh3::Xxh3Default::new();
    bincode::encode_into_std_write(value, &mut hasher, bincode::config::standard())
        .expect("hashing cannot fail");
    hasher.digest()
}

pub(crate) fn encode<T: Encode + ?Sized>(value: &T) -> Vec<u8> {
    let mut bytes = Vec::new();
    encode_into(value, &mut bytes);
    bytes
}

/// Appends `value` to `bytes`. Integers are little-endian varints on every platform.
pub(crate) fn encode_into<T: Encode + ?Sized>(value: &T, bytes: &mut Vec<u8>) {
    bincode::encode_into_std_write(value, bytes, bincode::config::standard())
        .expect("writing to a vector cannot fail");
}

/// The most that one byte can stand for, once unpacked or decoded. LZ4 stays just under it. So does
/// any list, unless its items are mostly an `Option` or an enum of more bytes than this: box those.
const MAX_GROWTH: usize = 256;
/// What any input may claim besides, so that one which is cut short is not taken for damaged.
const FREE_CLAIM: usize = 4 << 20;

/// Decodes with part of the limit spent already: as many bytes as the context says.
struct Charged<T>(T);

impl<T: Decode<()>> Decode<usize> for Charged<T> {
    fn decode<D: Decoder<Context = usize>>(
        decoder: &mut D,
    ) -> std::result::Result<Self, DecodeError> {
        let spent = *decoder.context();
        decoder.claim_bytes_read(spent)?;
        T::decode(&mut decoder.with_context(())).map(Self)
    }
}

/// Decodes a value that fills `bytes` exactly.
///
/// `LIMIT` caps the memory that the value may claim, since a length is trusted before its elements
/// are read. It counts `size_of` the elements, which differs by platform, so leave headroom.
/// A short input may claim less, in proportion to its length.
pub(crate) fn decode<T: Decode<()>, const LIMIT: usize>(mut bytes: &[u8]) -> Result<T> {
    let value = decode_front::<T, LIMIT>(&mut bytes)?;
    ensure!(bytes.is_empty(), Corrupt, "{} stray bytes follow the data", bytes.len());
    Ok(value)
}

/// Decodes one value from the front of `bytes` and moves past it.
pub(crate) fn decode_front<T: Decode<()>, const LIMIT: usize>(bytes: &mut &[u8]) -> Result<T> {
    let config = bincode::config::standard().with_limit::<LIMIT>();
    let spent = LIMIT.saturating_sub(bytes.len().saturating_mul(MAX_GROWTH));
    let (Charged(value), used) =
        bincode::decode_from_slice_with_context(bytes, config, spent.saturating_sub(FREE_CLAIM))
            .map_err(explain)?;
    *bytes = &bytes[used..];
    Ok(value)
}

fn explain(error: DecodeError) -> Error {
    match error {
        DecodeError::UnexpectedEnd { .. } => ErrorKind::Truncated.because("the data is cut short"),
        DecodeError::LimitExceeded => {
            ErrorKind::Corrupt.because("the data is damaged: it claims an impossible size")
        }
        other => ErrorKind::Corrupt.because(format!("the data is damaged: {other}")),
    }
}

/// LZ4, behind the unpacked length.
pub(crate) fn compress(bytes: &[u8]) -> Vec<u8> {
    lz4_flex::compress_prepend_size(bytes)
}

/// Undoes [`compress`], refusing before it allocates if the result would pass `limit` bytes.
pub(crate) fn decompress(bytes: &[u8], limit: usize) -> Result<Vec<u8>> {
    let damaged = |error| ErrorKind::Corrupt.because(format!("packed data is damaged: {error}"));
    let (size, packed) = lz4_flex::block::uncompressed_size(bytes).map_err(damaged)?;
    ensure!(size <= limit, LimitExceeded, "the data unpacks to {size} bytes; the limit is {limit}");
    let is_possible = size / MAX_GROWTH <= packed.len();
    ensure!(is_possible, Corrupt, "packed data is damaged: it claims an impossible size");
    lz4_flex::decompress(packed, size).map_err(damaged)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_encoding_and_the_hash_are_pinned() {
        let value = (7u8, 300u32, -2i64, "hi".to_owned(), Some(vec![1u16, 2]));
        assert_eq!(encode(&value), [7, 251, 44, 1, 3, 2, b'h', b'i', 1, 2, 1, 2]);
        assert_eq!(hash(b""), 0x2d06_8005_38d3_94c2);
    }

    #[test]
    fn a_false_length_is_refused_before_it_is_allocated() {
        let error = decode::<Vec<u64>, 1024>(&encode(&(1u64 << 30))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Corrupt);
        let error = decode::<Vec<u8>, { 256 << 20 }>(&encode(&(200u64 << 20))).unwrap_err();
        assert!(error.to_string().contains("impossible size"));
        let error = decompress(&compress(&[0; 2000]), 1999).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        assert_eq!(decompress(&compress(&[0; 2000]), 2000).unwrap(), [0; 2000]);
    }

    #[test]
    fn the_densest_sound_data_is_not_taken_for_a_false_claim() {
        for size in [0, 1, MAX_GROWTH, 70_000, 32 << 20] {
            assert_eq!(decompress(&compress(&vec![0; size]), size).unwrap().len(), size);
        }
        type Widest = Option<[u8; MAX_GROWTH - 1]>;
        let count = 4 * FREE_CLAIM / size_of::<Widest>();
        let bytes = encode(&vec![Widest::None; count]);
        assert_eq!(decode::<Vec<Widest>, { 64 << 20 }>(&bytes).unwrap().len(), count);
    }
}

//! The file: the format's header, then one deflate stream cut into checksummed blocks.
//!
//! A block is its length, that length inverted, its bytes and a checksum chained from the block
//! before. The second length is what tells a damaged block from one that was cut short.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::bufread::DeflateDecoder;
use flate2::write::DeflateEncoder;

use super::MAX_REPLAY_BYTES;
use crate::codec::{self, Format};
use crate::error::{ErrorKind, Result, ensure};

const REPLAY: Format = Format { name: "replay", magic: *b"INRP", version: 1 };
const BLOCK_BYTES: usize = 8192;

/// Turns a stream, piece by piece, into a file.
pub(crate) struct Packer {
    deflate: DeflateEncoder<Vec<u8>>,
    checksum: u64,
}

/// The bytes of a file that holds `stream`, and a packer for whatever follows.
pub(crate) fn pack(stream: &[u8]) -> (Vec<u8>, Packer) {
    let deflate = DeflateEncoder::new(Vec::new(), Compression::default());
    let mut packer = Packer { deflate, checksum: 0 };
    ([REPLAY.header(), packer.append(stream)].concat(), packer)
}

impl Packer {
    /// The bytes to add to the file so that it holds `stream` too.
    pub fn append(&mut self, stream: &[u8]) -> Vec<u8> {
        let packed = self.deflate.write_all(stream).and_then(|()| self.deflate.flush());
        packed.expect("writing to a vector cannot fail");
        let mut blocks = Vec::new();
        for block in std::mem::take(self.deflate.get_mut()).chunks(BLOCK_BYTES) {
            self.checksum = codec::chain(self.checksum, block);
            blocks.extend((block.len() as u16).to_le_bytes());
            blocks.extend((!(block.len() as u16)).to_le_bytes());
            blocks.extend(block);
            blocks.extend((self.checksum as u32).to_le_bytes());
        }
        blocks
    }
}

/// As much of the stream as the file holds, and whether the file ends inside a block.
pub(crate) fn unpack(file: &[u8]) -> Result<(Vec<u8>, bool)> {
    let limit_mib = MAX_REPLAY_BYTES >> 20;
    ensure!(file.len() <= MAX_REPLAY_BYTES, LimitExceeded, "the replay is over {limit_mib} MiB");
    let (packed, is_cut) = join_blocks(file)?;
    // Measured first, since a file can unpack to a thousand times its size.
    let size = inflate(&packed, &mut io::sink())?;
    ensure!(size <= MAX_REPLAY_BYTES, LimitExceeded, "the replay unpacks to over {limit_mib} MiB");
    let mut stream = Vec::with_capacity(size);
    inflate(&packed, &mut stream)?;
    Ok((stream, is_cut))
}

/// Returns how many bytes it wrote, and stops just past the limit.
fn inflate(packed: &[u8], stream: &mut impl Write) -> Result<usize> {
    let mut inflated = DeflateDecoder::new(packed).take(MAX_REPLAY_BYTES as u64 + 1);
    match io::copy(&mut inflated, stream) {
        // The stream is never closed, so that it can always be continued.
        Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => {
            Err(ErrorKind::Corrupt.because(format!("the replay is damaged: {error}")))
        }
        _ => Ok(MAX_REPLAY_BYTES + 1 - inflated.limit() as usize),
    }
}

fn join_blocks(file: &[u8]) -> Result<(Vec<u8>, bool)> {
    let (_, mut rest) = REPLAY.open(file)?;
    let (mut packed, mut checksum) = (Vec::new(), 0);
    // After a power cut, a file can end in zeros where its last writes should be.
    while let Some((&[a, b, c, d], body)) = rest.split_first_chunk()
        && rest.iter().any(|&byte| byte != 0)
    {
        let at = file.len() - rest.len();
        let length = u16::from_le_bytes([a, b]);
        let is_sound = length == !u16::from_le_bytes([c, d]);
        ensure!(
            is_sound,
            Corrupt,
            "the replay is damaged: the block at byte {at} has a bad length"
        );
        let (block, after) = body.split_at(body.len().min(length.into()));
        packed.extend(block);
        let Some((&found, after)) = after.split_first_chunk() else { break };
        checksum = codec::chain(checksum, block);
        if checksum as u32 != 0 && found.iter().chain(after).all(|&byte| byte == 0) {
            packed.truncate(packed.len() - block.iter().rev().take_while(|&&it| it == 0).count());
            break;
        }
        ensure!(
            u32::from_le_bytes(found) == checksum as u32,
            Corrupt,
            "the replay is damaged: the block at byte {at} fails its checksum"
        );
        rest = after;
    }
    Ok((packed, !rest.is_empty()))
}

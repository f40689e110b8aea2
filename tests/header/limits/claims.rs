//! Small inputs that claim to be huge, and the limit on replays. The caps leave no room to believe them.

use std::io::{Read, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::party::Party;
use super::*;
use crate::world::{Arena, snapshot};

/// A length as bincode writes it.
fn length(value: usize) -> Vec<u8> {
    [&[252][..], &(value as u32).to_le_bytes()].concat()
}

/// A piece of a deflate stream that can follow any other.
fn deflated(stream: &[u8]) -> Vec<u8> {
    let mut deflate = DeflateEncoder::new(Vec::new(), Compression::default());
    deflate.write_all(stream).and_then(|()| deflate.flush()).unwrap();
    deflate.get_ref().clone()
}

/// Parses a replay whose blocks hold `packed`.
fn parse_replay(packed: &[u8]) -> InstepResult {
    let (mut file, mut checksum) = (b"INRP\x01\0".to_vec(), 0);
    for block in packed.chunks(8 * KIB) {
        let size = block.len() as u16;
        checksum = xxh3_64_with_seed(block, checksum);
        file.extend([size, !size].map(u16::to_le_bytes).as_flattened());
        file.extend([block, &(checksum as u32).to_le_bytes()].concat());
    }
    let (bytes, size) = (file.as_ptr().cast(), file.len());
    made(|replay| unsafe { instep_replay_parse(bytes, size, replay) }, instep_replay_free)
}

/// A real replay's header, and then orders until it unpacks to `size` bytes.
fn packed_replay(size: usize) -> Vec<u8> {
    let party = Party::playing(1);
    let host = party.games[0];
    let file =
        list(|file: *mut u8, room, n| unsafe { instep_match_replay(host, file.cast(), room, n) });
    let mut header = Vec::new();
    DeflateDecoder::new(&file[10..]).take(1).read_to_end(&mut header).unwrap();
    header.resize(1 + usize::from(header[0]), 0);
    DeflateDecoder::new(&file[10..]).read_exact(&mut header).unwrap();

    let order = |size: usize| deflated(&[vec![0], length(size - 6), vec![0; size - 6]].concat());
    let (count, rest) = ((size - header.len()) / (64 * KIB), (size - header.len()) % (64 * KIB));
    [deflated(&header), order(64 * KIB).repeat(count), order(rest)].concat()
}

#[test]
fn a_replay_unpacks_to_256_mib() {
    capped(384, || ok(parse_replay(&packed_replay(256 * MIB))));
}

#[test]
fn a_replay_that_unpacks_to_more_or_claims_a_huge_header_is_refused_in_little_memory() {
    capped(96, || {
        is_over(parse_replay(&packed_replay(256 * MIB + 1)), "over 256 MiB");
        fails(parse_replay(&deflated(&length(255 * MIB))), INSTEP_ERROR_TRUNCATED, "truncated");
    });
}

#[test]
fn a_file_past_its_limit_is_refused_unread() {
    capped(96, || unsafe {
        let file = tempfile::NamedTempFile::new().unwrap();
        let path = CString::new(file.path().to_str().unwrap()).unwrap();
        let grow_past = |mib| file.as_file().set_len((mib * MIB + 1) as u64).unwrap();
        grow_past(1);
        let (transport, ticket_path) = (INSTEP_TRANSPORT_CUSTOM, path.as_ptr());
        let config = sized!(InstepMatchConfig { transport, ticket_path });
        is_over(instep_match_rejoin(&config, null(), 0, &mut null_mut()), "limit of 1 MiB");
        grow_past(8);
        is_over(instep_rules_load(path.as_ptr(), &mut null_mut()), "limit of 8 MiB");
        is_over(instep_rules_load(c"/dev/zero".as_ptr(), &mut null_mut()), "limit of 8 MiB");
        grow_past(64);
        is_over(instep_map_load(path.as_ptr(), &mut null_mut()), "limit of 64 MiB");
        grow_past(256);
        is_over(instep_replay_load(path.as_ptr(), &mut null_mut()), "limit of 256 MiB");
    });
}

#[test]
fn a_map_that_claims_huge_sides_is_refused() {
    capped(96, || {
        for side in [1 << 16, u32::MAX] {
            let head = format!("type octile\nheight {side}\nwidth {side}\nmap\n.");
            is_over(parse_map(&head), "2048 a side");
            let definition = sized!(InstepMapDefinition { width: side, height: side });
            is_over(unsafe { instep_map_new(&definition, &mut null_mut()) }, "2048 a side");
        }
    });
}

#[test]
fn a_save_that_claims_a_huge_header_or_body_is_refused() {
    let part = |bytes: &[u8]| {
        [&(bytes.len() as u32).to_le_bytes()[..], &xxh3_64(bytes).to_le_bytes(), bytes].concat()
    };
    capped(96, || unsafe {
        let party = Party::playing(1);
        let save = list(|save: *mut u8, room, n| {
            instep_match_save(party.games[0], null(), null(), 0, save.cast(), room, n)
        });
        let header_end = 18 + usize::from(u16::from_le_bytes([save[6], save[7]]));
        let body =
            |size: usize| [&save[..header_end], &part(&(size as u32).to_le_bytes())].concat();
        for (forged, code, words) in [
            (
                [&save[..6], &part(&length(15 * MIB))].concat(),
                INSTEP_ERROR_CORRUPT,
                "impossible size",
            ),
            (body(300 * MIB), INSTEP_ERROR_CORRUPT, "impossible size"),
            (body(4000 * MIB), INSTEP_ERROR_LIMIT_EXCEEDED, "the limit is"),
        ] {
            let (save, save_length) = (forged.as_ptr().cast(), forged.len());
            let room = sized!(InstepRoomConfig { save, save_length });
            fails(instep_match_offline(&party.config(), &room, &mut null_mut()), code, words);
        }
    });
}

/// Each section in turn has a huge length written over each of its first bytes, and the hash is mended.
#[test]
fn a_snapshot_that_claims_a_huge_list_is_refused() {
    capped(96, || {
        let arena = Arena::new();
        let whole = snapshot(arena.world);
        let (head, mut rest, mut sections) = (&whole[..16], &whole[16..], Vec::new());
        while let [a, b, c, d, e, f, after @ ..] = rest
            && [*a, *b] != [0, 0]
        {
            let (section, after) = after.split_at(u32::from_le_bytes([*c, *d, *e, *f]) as usize);
            sections.push((u16::from_le_bytes([*a, *b]), section.to_vec()));
            rest = after;
        }
        let restore = |sections: &[(u16, Vec<u8>)]| {
            let (mut bytes, mut hash) = (head.to_vec(), bytemuck::pod_read_unaligned(&head[8..]));
            for (tag, section) in sections {
                let size = (section.len() as u32).to_le_bytes();
                bytes.extend([&tag.to_le_bytes()[..], &size, section].concat());
                hash = xxh3_64_with_seed(&xxh3_64(section).to_le_bytes(), hash ^ u64::from(*tag));
            }
            bytes.extend([&[0, 0][..], &u64::to_le_bytes(hash)].concat());
            unsafe { instep_world_reload(arena.world, bytes.as_ptr().cast(), bytes.len()) }
        };
        ok(restore(&sections));
        let mut claims_refused = 0;
        for (index, (_, section)) in sections.iter().enumerate() {
            for (at, claim) in (0..section.len().min(16)).flat_map(|at| [(at, 2), (at, 90)]) {
                let mut forged = sections.clone();
                forged[index].1.splice(at..=at, length(claim * MIB));
                let result = restore(&forged);
                assert_ne!(result, INSTEP_ERROR_INTERNAL, "{}", last_error());
                claims_refused += usize::from(result != 0 && last_error().contains("impossible"));
            }
        }
        assert!(claims_refused >= 10, "{claims_refused}");
    });
}

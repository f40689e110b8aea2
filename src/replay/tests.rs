use super::*;
use crate::math::Dice;
use crate::turn::{SeatEvent, Turn};

const HEADER: &[u8] = b"the rules and the map";

/// Busy stretches, long silences, and a pause in which a seat drops.
fn sample_turns() -> Vec<Turn> {
    let mut dice = Dice::new(1, "sample turns");
    let turn = |number: u32| {
        let orders = if (100..180).contains(&number) { 0 } else { dice.below(5).saturating_sub(2) };
        let mut order =
            || Entry::Order { seat: dice.below(10) as u8, bytes: vec![number as u8; 3] };
        let mut entries: Vec<Entry> = (0..orders).map(|_| order()).collect();
        entries.extend((number == 52).then_some(Entry::Seat { seat: 2, change: SeatEvent::Left }));
        entries.extend((number == 53).then_some(Entry::Owner { member: 4 }));
        Turn { number, ticks: !(50..60).contains(&number), entries }
    };
    (1..=440).map(turn).collect()
}

/// Each fact with the number of ticks before it.
fn timed(turns: &[Turn]) -> Vec<(u32, Fact)> {
    let (mut timed, mut ticks) = (Vec::new(), 0);
    for turn in turns {
        timed.extend(turn.entries.iter().cloned().filter_map(Fact::of).map(|fact| (ticks, fact)));
        ticks += u32::from(turn.ticks);
    }
    timed
}

fn record(turns: &[Turn], path: Option<&Path>) -> Recorder {
    let mut recorder = Recorder::new(HEADER, 20, path).unwrap();
    for turn in turns {
        recorder.push(turn.clone()).unwrap();
        recorder.fingerprint(recorder.ticks(), u64::from(recorder.ticks()) * 3);
    }
    recorder
}

/// The file as a crash leaves it, and as it is once finished.
fn crashed_and_finished() -> [Vec<u8>; 2] {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("match.replay");
    let mut recorder = record(&sample_turns(), Some(&path));
    let crashed = std::fs::read(&path).unwrap();
    recorder.finish(Some(99)).unwrap();
    [crashed, std::fs::read(&path).unwrap()]
}

#[test]
fn a_replay_holds_every_entry_on_its_tick() {
    let [crashed, finished] = crashed_and_finished();
    let replay = Recording::read(&finished).unwrap();
    assert_eq!(replay.header, HEADER);
    assert_eq!((replay.ticks, replay.truncated, replay.final_hash), (430, false, Some(99)));
    assert_eq!(replay.fingerprints, [(200, 600), (400, 1200)]);
    assert_eq!(replay.facts().collect::<Vec<_>>(), timed(&sample_turns()));
    assert!(finished.len() < crashed.len());

    let replay = Recording::read(&[crashed, vec![0; 100]].concat()).unwrap();
    assert_eq!((replay.ticks, replay.truncated, replay.final_hash), (420, true, None));
}

#[test]
fn a_file_cut_anywhere_holds_its_whole_turns_and_no_part_of_one() {
    let every = timed(&sample_turns());
    for file in crashed_and_finished() {
        let mut lengths = Vec::new();
        for cut in 0..file.len() {
            match Recording::read(&file[..cut]) {
                Ok(replay) => {
                    let ends = replay.final_hash.is_some();
                    let whole = every.iter().filter(|(tick, _)| ends || *tick < replay.ticks);
                    assert!(replay.truncated);
                    assert!(replay.facts().eq(whole.cloned()), "cut at {cut}");
                    lengths.push(replay.ticks);
                }
                Err(error) => {
                    assert!(lengths.is_empty() && error.to_string().contains("truncated"));
                    assert_eq!(error.kind(), ErrorKind::Truncated);
                }
            }
        }
        lengths.dedup();
        assert!(lengths.is_sorted() && lengths.len() > 100, "{lengths:?}");
    }
}

#[test]
fn any_flipped_bit_is_named() {
    for file in crashed_and_finished() {
        for (index, bit) in (0..file.len()).map(|index| (index, 1 << (index % 8))) {
            let mut damaged = file.clone();
            damaged[index] ^= bit;
            let message = Recording::read(&damaged).err().expect("it is damaged").to_string();
            let cause = match index {
                0..4 => "not an Instep replay",
                4..6 => "newer Instep",
                _ => "is damaged",
            };
            assert!(message.contains(cause), "byte {index}: {message}");
        }
    }
}

#[test]
fn entries_after_the_last_tick_are_kept_and_bookkeeping_is_not() {
    let forfeit = Entry::Seat { seat: 1, change: SeatEvent::Surrendered };
    let last = Turn { number: 1, ticks: false, entries: vec![Entry::Resumed, forfeit] };
    let replay = Recording::read(&record(std::slice::from_ref(&last), None).to_bytes()).unwrap();
    assert_eq!((replay.ticks, replay.truncated), (0, false));
    assert_eq!(replay.inputs_after(0), [Input::Seat { seat: 1, change: SeatEvent::Surrendered }]);
    assert_eq!(replay.facts().count(), 1);
}

#[test]
fn a_history_that_was_replaced_leaves_no_trace() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("match.replay");
    let mut recorder = record(&sample_turns(), Some(&path));
    recorder.fingerprint(400, 1);
    recorder.restart();
    recorder.fingerprint(200, 2);
    for number in 1..=460 {
        recorder.push(Turn { number, ticks: true, entries: Vec::new() }).unwrap();
    }
    let replay = Recording::open(&path).unwrap();
    assert_eq!((replay.ticks, replay.facts().count()), (460, 0));
    assert_eq!(replay.fingerprints, [(200, 2)]);
}

#[test]
fn a_bad_path_fails_at_once_and_an_earlier_file_waits_for_the_finish() {
    let directory = tempfile::tempdir().unwrap();
    for bad in [directory.path(), &directory.path().join("absent/match.replay")] {
        assert_eq!(Recorder::new(HEADER, 20, Some(bad)).err().unwrap().kind(), ErrorKind::Io);
    }
    let path = directory.path().join("match.replay");
    std::fs::write(&path, "earlier").unwrap();
    record(&sample_turns(), Some(&path));
    assert_eq!(std::fs::read(&path).unwrap(), b"earlier");
}

#[test]
fn the_numbers_of_the_records_are_pinned() {
    let facts = [
        Fact::Input(Input::Order { seat: 3, bytes: vec![7] }),
        Fact::Input(Input::Seat { seat: 3, change: SeatEvent::Left }),
        Fact::Leader(5),
    ];
    let marks = [Record::Fingerprint(6), Record::Nothing, Record::End(None)];
    let mut stream = Vec::new();
    for record in facts.map(Record::Fact).iter().chain(&marks) {
        records::write(1, record, &mut stream);
    }
    assert_eq!(stream, [0x13, 1, 7, 0x18, 1, 3, 2, 0x1c, 5, 0x19, 6, 11, 1, 0x1a, 0]);
}

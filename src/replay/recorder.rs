//! Writing a replay while its match is played.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use super::Fact;
use super::blocks::{self, Packer};
use super::records::{self, Record};
use crate::codec;
use crate::error::Result;
use crate::turn::{Input, Turn};

const FINGERPRINT_SECONDS: u32 = 10;

/// Keeps a match in memory and, given a path, adds each second of it to that file.
pub(crate) struct Recorder {
    stream: Vec<u8>,
    header_bytes: usize,
    ticks_per_second: u32,
    ticks: u32,
    /// The tick of the last record in `stream`.
    written_ticks: u32,
    /// Those whose ticks have yet to be written.
    fingerprints: BTreeMap<u32, u64>,
    is_finished: bool,
    path: Option<PathBuf>,
    /// The file that is added to, once there is one.
    growing: Option<PathBuf>,
    sink: Sink,
}

enum Sink {
    /// Nothing is written until there is a tick.
    Unopened,
    Open {
        file: File,
        packer: Box<Packer>,
        /// How much of the stream the file holds.
        saved: usize,
    },
    /// Appending failed once, so only `finish` tries again.
    Failed,
}

impl Recorder {
    /// Fails at once if `path` cannot be written.
    pub fn new(header: &[u8], ticks_per_second: u32, path: Option<&Path>) -> Result<Self> {
        path.map(codec::check_writable).transpose()?;
        let stream = records::write_header(header);
        Ok(Self {
            header_bytes: stream.len(),
            stream,
            ticks_per_second: ticks_per_second.max(1),
            ticks: 0,
            written_ticks: 0,
            fingerprints: BTreeMap::new(),
            is_finished: false,
            path: path.map(Path::to_owned),
            growing: None,
            sink: Sink::Unopened,
        })
    }

    /// How many of the turns pushed have ticked.
    pub fn ticks(&self) -> u32 {
        self.ticks
    }

    /// The memory that is set aside for the match so far.
    #[cfg(test)]
    pub fn held_bytes(&self) -> usize {
        self.stream.capacity()
    }

    /// Whether the hash after this many ticks belongs in the replay.
    pub fn wants_fingerprint(&self, tick: u32) -> bool {
        tick > 0 && tick.is_multiple_of(self.ticks_per_second * FINGERPRINT_SECONDS)
    }

    /// Notes the state's hash just after `tick` ticks, if it is wanted. It is written when the
    /// turn after that tick is pushed, and until then a later call replaces it.
    pub fn fingerprint(&mut self, tick: u32, hash: u64) {
        if self.wants_fingerprint(tick) {
            self.fingerprints.insert(tick, hash);
        }
    }

    /// Adds the next turn, which must be one that can no longer be discarded. An error is about
    /// the file and is given once; the match is still kept in memory.
    pub fn push(&mut self, turn: Turn) -> Result<()> {
        for fact in turn.entries.into_iter().filter_map(Fact::of) {
            self.write(&Record::Fact(fact));
        }
        if turn.ticks { self.tick() } else { Ok(()) }
    }

    /// Adds something that the next tick takes.
    pub fn input(&mut self, input: Input) {
        self.write(&Record::Fact(Fact::Input(input)));
    }

    /// Adds a tick. An error is as for [`push`](Self::push).
    pub fn tick(&mut self) -> Result<()> {
        if let Some(hash) = self.fingerprints.remove(&self.ticks) {
            self.write(&Record::Fingerprint(hash));
        }
        self.ticks += 1;
        let is_due = self.ticks == 1 || self.ticks.is_multiple_of(self.ticks_per_second);
        if is_due { self.append().inspect_err(|_| self.sink = Sink::Failed) } else { Ok(()) }
    }

    /// Forgets every turn and fingerprint, so that a history which replaces the one recorded can
    /// be pushed from its start.
    pub fn restart(&mut self) {
        self.stream.truncate(self.header_bytes);
        self.fingerprints.clear();
        (self.ticks, self.written_ticks, self.is_finished) = (0, 0, false);
        self.sink = Sink::Unopened;
    }

    /// Marks the replay as whole and packs its file more tightly than appending could.
    /// `final_hash` is of the state after every turn pushed, if that is known.
    pub fn finish(&mut self, final_hash: Option<u64>) -> Result<()> {
        if !self.is_finished {
            self.write(&Record::End(final_hash));
        }
        self.is_finished = true;
        self.sink = Sink::Unopened;
        let Some(path) = &self.path else { return Ok(()) };
        codec::replace_file(path, &self.to_bytes())?;
        if let Some(part) = self.growing.take().filter(|growing| growing != path) {
            // The replay is safe, whether or not this goes.
            let _ = std::fs::remove_file(part);
        }
        Ok(())
    }

    /// A whole replay file of the match so far.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut stream = self.stream.clone();
        if !self.is_finished {
            records::write(self.ticks - self.written_ticks, &Record::End(None), &mut stream);
        }
        blocks::pack(&stream).0
    }

    fn write(&mut self, record: &Record) {
        records::write(self.ticks - self.written_ticks, record, &mut self.stream);
        self.written_ticks = self.ticks;
    }

    fn append(&mut self) -> Result<()> {
        let Some(path) = &self.path else { return Ok(()) };
        let path = self.growing.get_or_insert_with(|| sparing(path)).clone();
        let unwritable = |error| codec::file_error("write", &path, error);
        self.write(&Record::Nothing);
        match &mut self.sink {
            Sink::Unopened => {
                let (start, packer) = blocks::pack(&self.stream);
                codec::replace_file(&path, &start)?;
                let file = File::options().append(true).open(&path).map_err(unwritable)?;
                self.sink = Sink::Open { file, packer: packer.into(), saved: self.stream.len() };
            }
            Sink::Open { file, packer, saved } => {
                file.write_all(&packer.append(&self.stream[*saved..])).map_err(unwritable)?;
                *saved = self.stream.len();
            }
            Sink::Failed => {}
        }
        Ok(())
    }
}

/// Where a replay for `path` can grow, so that an earlier file there lasts until it is finished.
fn sparing(path: &Path) -> PathBuf {
    let is_taken = path.metadata().is_ok_and(|earlier| earlier.len() > 0);
    if is_taken { path.with_added_extension("part") } else { path.to_owned() }
}

//! The simulated game: a ledger that audits every turn, and beside it a world that may be real.

use crate::codec::{self, Decode, Encode};
use crate::math::Dice;
use crate::session::limits::MAX_SEATS;
use crate::session::roster::{Epoch, Note};
use crate::turn::{Ending, Entry, Lineup, SeatEvent, Turn};

/// What the turns drive besides the ledger.
pub(crate) trait Game: Sized {
    fn start(lineup: &Lineup, seed: u64) -> Self;
    fn tick(&mut self, entries: Vec<Entry>);
    fn order(&self, seat: u8, dice: &mut Dice) -> Vec<u8>;
    fn hash(&self) -> u64;
    fn save(&self) -> Vec<u8>;
    fn load(bytes: &[u8]) -> Self;
}

/// Stirs every entry into one number.
pub(super) struct Toy(u64);

impl Game for Toy {
    fn start(_: &Lineup, seed: u64) -> Self {
        Self(seed)
    }

    fn tick(&mut self, entries: Vec<Entry>) {
        self.0 = codec::chain(self.0, &codec::encode(&entries));
    }

    fn order(&self, _: u8, dice: &mut Dice) -> Vec<u8> {
        let size = if dice.chance(2) { dice.below(3_000) } else { 4 };
        vec![dice.word() as u8; size as usize]
    }

    fn hash(&self) -> u64 {
        self.0
    }

    fn save(&self) -> Vec<u8> {
        self.0.to_le_bytes().to_vec()
    }

    fn load(bytes: &[u8]) -> Self {
        Self(u64::from_le_bytes(bytes.try_into().unwrap()))
    }
}

/// Goes in front of each order.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(super) struct Label {
    /// Which of the seat's processes gave it, and how many that one has given, this included.
    pub run: u8,
    pub count: u32,
    pub ends_match: bool,
}

/// What the owner says to the room just before the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(super) struct Terms {
    pub seed: u64,
    pub tick_limit: Option<u32>,
    /// Bytes that cannot be compressed, added to each snapshot.
    pub ballast: u32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Encode, Decode)]
pub(super) struct Ledger {
    pub turn: u32,
    pub ticks: u32,
    /// Of every entry so far, with its turn.
    pub digest: u64,
    /// Changes only when a test makes this peer go wrong.
    pub flaw: u64,
    pub terms: Option<Terms>,
    pub last_orders: [Label; MAX_SEATS],
    /// Each with the tick before it.
    pub seat_changes: Vec<(u32, u8, SeatEvent)>,
    pub result: Option<u64>,
    /// The branch that the match was played on, and its end with the turn.
    pub branch: Epoch,
    pub ending: Option<(u32, Ending)>,
    is_deciding: bool,
    waiting: Vec<Entry>,
}

pub(super) struct State<G> {
    pub ledger: Ledger,
    pub game: Option<G>,
}

impl<G: Game> State<G> {
    pub fn new() -> Self {
        Self { ledger: Ledger::default(), game: None }
    }

    pub fn advance(&mut self, Turn { number, ticks, entries }: Turn) {
        assert_eq!(number, self.ledger.turn + 1, "a turn was skipped or repeated");
        self.ledger.turn = number;
        entries.into_iter().for_each(|entry| self.take(entry));
        let ledger = &mut self.ledger;
        let Some(game) = self.game.as_mut().filter(|_| ticks && ledger.result.is_none()) else {
            return;
        };
        game.tick(std::mem::take(&mut ledger.waiting));
        ledger.ticks += 1;
        if ledger.is_deciding || ledger.terms.unwrap().tick_limit == Some(ledger.ticks) {
            ledger.result = Some(ledger.digest ^ game.hash());
        }
    }

    fn take(&mut self, entry: Entry) {
        let ledger = &mut self.ledger;
        ledger.digest = codec::chain(ledger.digest, &codec::encode(&(ledger.turn, &entry)));
        match entry {
            Entry::Room { bytes, .. } => {
                ledger.terms = codec::decode::<Terms, 64>(&bytes).ok().or(ledger.terms);
            }
            Entry::Start(lineup) => self.game = Some(G::start(&lineup, ledger.terms.unwrap().seed)),
            Entry::Order { seat, bytes } => {
                let mut order = &bytes[..];
                ledger.audit(seat, codec::decode_front::<Label, 64>(&mut order).unwrap());
                ledger.waiting.push(Entry::Order { seat, bytes: order.to_vec() });
            }
            Entry::Seat { seat, change } => {
                ledger.seat_changes.push((ledger.ticks, seat, change));
                ledger.is_deciding |= change == SeatEvent::Surrendered;
                ledger.waiting.push(entry);
            }
            Entry::End(ending) => ledger.ending = Some((ledger.turn, ending)),
            _ => {
                if let Some(Note::Epoch { epoch, carried_on: Some(_), .. }) = Note::of(&entry)
                    && ledger.ending.is_none()
                {
                    ledger.branch = epoch;
                }
            }
        }
    }

    pub fn hashes(&self) -> Vec<u64> {
        vec![self.ledger.digest, self.ledger.flaw, self.game.as_ref().map_or(0, G::hash)]
    }

    pub fn save(&self) -> Vec<u8> {
        let size = self.ledger.terms.map_or(0, |terms| terms.ballast);
        let noise = |at: u32| codec::hash(&at.to_le_bytes()).to_le_bytes();
        let ballast: Vec<u8> = (0..size / 8).flat_map(noise).collect();
        codec::encode(&(&self.ledger, self.game.as_ref().map(G::save), ballast))
    }

    pub fn load(bytes: &[u8]) -> Self {
        let (ledger, game, _) =
            codec::decode::<(Ledger, Option<Vec<u8>>, Vec<u8>), { 64 << 20 }>(bytes).unwrap();
        Self { ledger, game: game.as_deref().map(G::load) }
    }
}

impl Ledger {
    /// A process's orders run once each, in order and without a gap, and before the next one's.
    fn audit(&mut self, seat: u8, label: Label) {
        let last = std::mem::replace(&mut self.last_orders[usize::from(seat)], label);
        let is_new = (label.run, label.count) > (last.run, last.count);
        assert!(is_new, "an order ran twice: seat {seat} gave {label:?} after {last:?}");
        let expected = if label.run == last.run { last.count + 1 } else { 1 };
        assert!(
            label.count == expected,
            "an order was lost: seat {seat}, {label:?} after {last:?}"
        );
        self.is_deciding |= label.ends_match;
    }

    pub fn was_ended_by_order(&self) -> bool {
        self.last_orders.iter().any(|label| label.ends_match)
    }

    pub fn tick_of(&self, seat: u8, change: SeatEvent) -> Option<u32> {
        self.seat_changes.iter().find(|it| (it.1, it.2) == (seat, change)).map(|it| it.0)
    }
}

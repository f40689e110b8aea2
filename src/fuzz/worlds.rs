//! Orders and snapshots, tried in the middle of a busy match.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use super::sample::{self, BOOK, MAP};
use super::{DIVIDER, Form, front, parts};
use crate::codec;
use crate::error::Result;
use crate::golden::script;
use crate::map::Terrain;
use crate::math::{Dice, Tile};
use crate::rules::{Modifier, Rules, Stat};
use crate::sim::{Order, SeatChange, Viewer, World};

/// The format's header, the revision and the hash of the rules.
const PREAMBLE_BYTES: usize = 16;
const FIRST_COLUMN: u8 = 100;

static RULES: LazyLock<Arc<Rules>> =
    LazyLock::new(|| BOOK.rules("-own").expect("the sample is valid").into());
static BUSY: LazyLock<[Vec<u8>; 2]> =
    LazyLock::new(|| [30, 90].map(|ticks| busy_world(ticks).expect("the sample plays").snapshot()));

pub(super) const ORDERS: &[Form] = &[Form {
    name: "seats and their orders",
    seeds: || {
        let (world, dice) = (World::restore(RULES.clone(), &BUSY[0])?, &mut Dice::new(1, "orders"));
        let mut orders = Vec::new();
        for seat in (0..4).cycle().take(96) {
            if let Some(order) = script::any_order(&world, seat, dice) {
                orders.push([vec![seat], order.to_bytes()?].concat());
            }
        }
        Ok(orders.chunks(3).map(|few| few.join(DIVIDER)).collect())
    },
    run: |input| {
        let orders = parts(input).map(front).collect::<Result<Vec<_>>>()?;
        let first = Order::from_bytes(orders[0].1)?;
        assert_eq!(Order::from_bytes(&first.to_bytes()?), Ok(first));
        let mut world = World::restore(RULES.clone(), &BUSY[0])?;
        orders.into_iter().for_each(|([seat], bytes)| world.submit_sealed(seat, bytes));
        sample::play(world, 8)
    },
}];

pub(super) const SNAPSHOTS: &[Form] = &[
    Form { name: "file", seeds: || Ok(vec![BUSY[0].clone()]), run: restore_and_play },
    Form {
        name: "sections in place of a snapshot's own",
        seeds: || {
            let mut seeds = Vec::new();
            for (number, snapshot) in (0..).zip(&*BUSY) {
                let tagged = |(tag, bytes): (u16, Vec<u8>)| [vec![tag as u8], bytes].concat();
                let sections: Vec<_> = sections_of(snapshot).into_iter().map(tagged).collect();
                let groups = sections.chunks(1).chain(sections.chunks(4));
                seeds.extend(groups.map(|group| [vec![number], group.join(DIVIDER)].concat()));
            }
            Ok(seeds)
        },
        run: |input| {
            let ([number], input) = front(input)?;
            let snapshot = &BUSY[usize::from(number) % BUSY.len()];
            let mut sections = sections_of(snapshot);
            for part in parts(input) {
                let ([tag], bytes) = front(part)?;
                let mut section = bytes.to_vec();
                // A column of another length than the rest would be refused unread.
                if let Some(column) = sections.get(&tag.into()).filter(|_| tag >= FIRST_COLUMN) {
                    section.resize(column.len(), 0);
                }
                sections.insert(tag.into(), section);
            }
            restore_and_play(&sealed(&snapshot[..PREAMBLE_BYTES], &sections))
        },
    },
];

/// A world with something in every section of its state.
fn busy_world(ticks: u32) -> Result<World> {
    let mut world = World::new(RULES.clone(), MAP.clone(), &sample::setup(4))?;
    for _ in 0..ticks {
        world.end_rule_step()?;
        script::play_people(&mut world, 1)?;
        world.tick()?;
    }
    let units: Vec<_> = world.units(Viewer::All).map(|unit| unit.id()).collect();
    let (unit, mut step) = (units[units.len() / 2], world.rule_step()?);
    step.modify(unit, Modifier { stat: Stat::MaxHealth, add: 5, percent: 10 }, Some(6))?;
    step.set_game_slot(unit, 1, 2)?;
    step.set_game_blob(b"blob")?;
    step.change_tile(Tile::new(14, 8), Terrain::Wall)?;
    world.end_rule_step()?;
    let dice = &mut Dice::new(ticks.into(), "inbox");
    for _ in 0..8 {
        if let Some(order) = script::any_order(&world, 0, dice) {
            world.submit_sealed(0, &order.to_bytes()?);
        }
    }
    world.change_seat(2, SeatChange::Returned);
    Ok(world)
}

fn restore_and_play(snapshot: &[u8]) -> Result<()> {
    let world = World::restore(RULES.clone(), snapshot)?;
    if sample::is_small(&RULES, world.map()) { sample::play(world, 10) } else { Ok(()) }
}

/// Of a sound snapshot, by tag.
fn sections_of(snapshot: &[u8]) -> BTreeMap<u16, Vec<u8>> {
    let (mut sections, mut rest) = (BTreeMap::new(), &snapshot[PREAMBLE_BYTES..]);
    while let Ok(([tag @ 1..=255, 0, length @ ..], after)) = front::<6>(rest) {
        let section;
        (section, rest) = after.split_at(u32::from_le_bytes(length) as usize);
        sections.insert(tag.into(), section.to_vec());
    }
    sections
}

fn sealed(preamble: &[u8], sections: &BTreeMap<u16, Vec<u8>>) -> Vec<u8> {
    let (mut snapshot, mut hash) = (preamble.to_vec(), RULES.hash());
    for (&tag, section) in sections {
        snapshot.extend(
            [&tag.to_le_bytes()[..], &(section.len() as u32).to_le_bytes(), section].concat(),
        );
        hash = codec::chain(hash ^ u64::from(tag), &codec::hash(section).to_le_bytes());
    }
    [&snapshot[..], &[0; 2], &hash.to_le_bytes()].concat()
}

//! Stands in for the people and the game's own code, by giving every kind of order at random.
//!
//! It keeps nothing between ticks, so it carries on from any snapshot. A change here changes the
//! golden hashes.

use crate::error::Result;
use crate::map::Terrain;
use crate::math::{Angle, Dice, Fx, Vec2};
use crate::owner::Owner;
use crate::rules::{EffectId, KindId, Modifier, ResourceId, Stat};
use crate::sim::{Command, Control, Order, SeatChange, Unit, UnitId, Viewer, World};

/// The rule step keeps this many units alive.
const CROWD: usize = 1500;
/// How many of these it draws from: fixed, so that a new one changes no roll.
const STATS: usize = 16;
const TERRAINS: usize = 5;
/// The last person's seat changes hands at these ticks.
const SEAT_CHANGES: [(u32, SeatChange); 4] = [
    (900, SeatChange::LentToAi),
    (1400, SeatChange::Returned),
    (2600, SeatChange::Left),
    (2900, SeatChange::Surrendered),
];

fn any<T: Copy>(dice: &mut Dice, items: &[T]) -> Option<T> {
    items.get(dice.below(items.len() as u32) as usize).copied()
}

/// A point on the map, at most `reach` tiles each way from `centre`.
fn near(dice: &mut Dice, centre: Vec2, reach: i32, size: Vec2) -> Vec2 {
    let mut part = |middle: Fx, end: Fx| {
        let offset = Fx::from_bits(dice.between(-reach << 16, reach << 16));
        (middle + offset).clamp(Fx::ZERO, end - Fx::HALF)
    };
    Vec2::new(part(centre.x, size.x), part(centre.y, size.y))
}

fn size_of(world: &World) -> Vec2 {
    world.map().area().centre() * Fx::from_int(2)
}

/// Each person gives an order every few ticks. Many are refused, which is covered too.
pub(crate) fn play_people(world: &mut World, seed: u64) -> Result<()> {
    let tick = world.tick_count();
    let dice = &mut Dice::new(seed << 32 | u64::from(tick), "script");
    let people = (0..).zip(world.seats()).filter(|(_, seat)| seat.control == Control::Person);
    let people: Vec<u8> = people.map(|(number, _)| number).collect();
    for &seat in people.iter().filter(|&&seat| (tick + u32::from(seat)).is_multiple_of(4)) {
        if let Some(order) = any_order(world, seat, dice) {
            world.submit_sealed(seat, &order.to_bytes()?);
        }
    }
    let change = SEAT_CHANGES.into_iter().find(|&(at, _)| at == tick);
    if let Some((&seat, (_, change))) = people.last().zip(change) {
        world.change_seat(seat, change);
    }
    Ok(())
}

pub(crate) fn any_order(world: &World, seat: u8, dice: &mut Dice) -> Option<Order> {
    let seen: Vec<Unit> = world.units(Viewer::Team(world.seat(seat)?.team)).collect();
    let own: Vec<Unit> =
        seen.iter().copied().filter(|it| it.owner() == Owner::seat(seat)).collect();
    let (actor, rules, size) = (any(dice, &own)?, world.rules(), size_of(world));
    let (kind, at) = (rules.kind(actor.kind()), actor.position());
    let is_near = |unit: &Unit| unit.position().is_within(Fx::from_int(12), at);
    let nearby: Vec<Unit> = seen.iter().copied().filter(is_near).collect();
    let (other, close) = (any(dice, &nearby)?.id(), near(dice, at, 10, size));
    let far = near(dice, size / 2, size.x.floor() / 3, size);
    let market = seen.iter().rfind(|unit| rules.kind(unit.kind()).market).map(|unit| unit.id());

    let mut commands = vec![Command::Custom(dice.word(), close, other, vec![seat])];
    commands.push(Command::Give(seat ^ 1, ResourceId(0), dice.between(1, 9)));
    if kind.is_building() {
        commands.extend([Command::Rally(close, other), Command::Cancel(None)]);
    } else {
        commands.extend([Command::Move(far), Command::Patrol(close), Command::Attack(other)]);
        commands.extend([Command::Stop, Command::Hold]);
        commands.extend([far; 4].map(Command::AttackMove));
    }
    commands.extend(kind.gathering.as_ref().map(|_| Command::Gather(other)));
    commands.extend(kind.repairs.then_some(Command::Repair(other)));
    commands.extend(kind.trade.and(market).map(Command::Trade));
    commands.extend(kind.builds.iter().map(|&kind| Command::Build(kind, close)));
    commands.extend(kind.trains.iter().map(|&kind| Command::Train(kind)));
    commands.extend(kind.researches.iter().map(|&upgrade| Command::Research(upgrade)));
    commands.extend(kind.upgrades_to.iter().map(|&kind| Command::Upgrade(kind)));
    commands.extend(kind.abilities.iter().map(|&ability| Command::Cast(ability, close, other)));
    let command = commands.swap_remove(dice.below(commands.len() as u32) as usize);

    // Soldiers take those around them along.
    let is_soldier = |unit: &Unit| rules.kind(unit.kind()).builds.is_empty();
    let company = own.iter().filter(|unit| is_soldier(&actor) && is_soldier(unit) && is_near(unit));
    let order = Order::new(command, company.chain([&actor]).map(|unit| unit.id()));
    Some(if dice.chance(25) { order.queued() } else { order })
}

/// Replaces the fallen and meddles with one unit, if the rules have a rule step.
pub(super) fn take_rule_step(world: &mut World) -> Result<()> {
    if !world.in_rule_step() {
        return Ok(());
    }
    let dice = &mut Dice::new(world.rule_step()?.dice().word().into(), "script");
    reinforce(world, dice)?;
    let units: Vec<_> = world.units(Viewer::All).collect();
    let moves = |unit: &Unit| !world.rules().kind(unit.kind()).is_building();
    if let Some(unit) = any(dice, &units).filter(moves) {
        let (id, at) = (unit.id(), near(dice, unit.position(), 3, size_of(world)));
        // A call that is turned down changes nothing, which the hashes hold it to.
        let _ = meddle(world, dice, id, at);
    }
    world.end_rule_step()
}

fn reinforce(world: &mut World, dice: &mut Dice) -> Result<()> {
    let (rules, size) = (world.rules().clone(), size_of(world));
    let moving = rules.kinds().filter(|(_, kind)| !kind.is_building() && kind.pickup.is_none());
    let kinds: Vec<KindId> = moving.map(|(id, _)| id).collect();
    for _ in world.unit_count()..CROWD {
        let seat = dice.below(world.seats().len() as u32) as u8;
        let start = world.seats()[usize::from(seat)].start;
        let at = near(dice, (start * Fx::from_int(3) + size / 2) / 4, 14, size);
        let (kind, facing) = (any(dice, &kinds).unwrap_or_default(), Angle(dice.word() as u16));
        world.rule_step()?.spawn(kind, Owner::seat(seat), at, facing)?;
    }
    Ok(())
}

fn meddle(world: &mut World, dice: &mut Dice, unit: UnitId, at: Vec2) -> Result<()> {
    let rules = world.rules().clone();
    let seat = dice.below(world.seats().len() as u32) as u8;
    let (amount, customs) = (dice.between(0, 60), world.custom_orders().len() as u8);
    let mut step = world.rule_step()?;
    match dice.below(13) {
        0 => step.remove(unit),
        1 => step.damage(unit, amount, UnitId::default()),
        2 => step.heal(unit, amount, unit),
        3 => step.place(unit, at),
        4 => step.order(&Order::new(Command::AttackMove(at), [unit])),
        5 => {
            let stat = any(dice, &Stat::ALL[..STATS]).unwrap_or(Stat::Armour);
            step.modify(unit, Modifier { stat, add: 1, percent: amount - 20 }, Some(200))
        }
        6 => step.apply_effect(unit, EffectId(dice.below(rules.effects.len() as u32) as u16), unit),
        7 => step.change_kind(unit, KindId(dice.below(rules.kinds.len() as u32) as u16)),
        8 => step.change_owner(unit, Owner::seat(seat)),
        9 => step
            .change_tile(at.tile(), any(dice, &Terrain::ALL[..TERRAINS]).unwrap_or(Terrain::Wall)),
        10 => step.grant(seat, ResourceId(0), amount),
        11 => step.set_game_slot(unit, 0, amount),
        _ => step.set_game_blob(&[seat, customs]),
    }
}

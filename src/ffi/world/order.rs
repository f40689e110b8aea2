//! Orders.

use std::ffi::c_void;

use super::InstepWorld;
use super::handle::{drive, read};
use crate::error::{Result, ensure};
use crate::ffi::boundary::{Record, out, read_struct, slice};
use crate::ffi::numbers::{index, player, point, unknown};
use crate::ffi::{InstepFlag, InstepResult};
use crate::math::Rect;
use crate::rules::{AbilityId, KindId, ResourceId, Stat, UpgradeId};
use crate::sim::{Command, Order, UnitId};

/// Go to `x`, `y`, ignoring enemies.
pub const INSTEP_ORDER_MOVE: u32 = 1;
/// Go to `x`, `y`, fighting whatever is on the way.
pub const INSTEP_ORDER_ATTACK_MOVE: u32 = 2;
/// Attack `target`: an enemy in sight, or a building seen before.
pub const INSTEP_ORDER_ATTACK: u32 = 3;
/// Drop every task.
pub const INSTEP_ORDER_STOP: u32 = 4;
/// Stand still, fighting only what is in range.
pub const INSTEP_ORDER_HOLD: u32 = 5;
/// Go back and forth between here and `x`, `y`, fighting.
pub const INSTEP_ORDER_PATROL: u32 = 6;
/// Carry the resource of the deposit `target` to the nearest depot, again and again.
pub const INSTEP_ORDER_GATHER: u32 = 7;
/// One of the units puts up a building of kind `id` at `x`, `y`.
pub const INSTEP_ORDER_BUILD: u32 = 8;
/// Mend the allied building `target`, or help to finish it.
pub const INSTEP_ORDER_REPAIR: u32 = 9;
/// The least busy of the units adds kind `id` to its queue.
pub const INSTEP_ORDER_TRAIN: u32 = 10;
/// The least busy of the units researches the next level of upgrade `id`.
pub const INSTEP_ORDER_RESEARCH: u32 = 11;
/// One of the units becomes kind `id`, and keeps its own id.
pub const INSTEP_ORDER_UPGRADE: u32 = 12;
/// Call off an unfinished building, or job number `id` in a queue; 0 is the last job.
pub const INSTEP_ORDER_CANCEL: u32 = 13;
/// Send what the units train to `x`, `y`, or to gather from the deposit `target`.
pub const INSTEP_ORDER_RALLY: u32 = 14;
/// One of the units casts ability `id` at `x`, `y` or on `target`, whichever it needs.
pub const INSTEP_ORDER_CAST: u32 = 15;
/// Trade between the market `target` and one's own.
pub const INSTEP_ORDER_TRADE: u32 = 16;
/// Give `amount` of resource `id` to the teammate `to_seat`. It needs no units.
pub const INSTEP_ORDER_GIVE: u32 = 17;
/// Hand `id`, `x`, `y`, `target`, `units` and `data` to your rule step, which decides what they mean.
pub const INSTEP_ORDER_CUSTOM: u32 = 18;

/// What a right click can mean, the most particular first.
const CLICK_MEANINGS: [u32; 6] = [
    INSTEP_ORDER_GATHER,
    INSTEP_ORDER_ATTACK,
    INSTEP_ORDER_TRADE,
    INSTEP_ORDER_REPAIR,
    INSTEP_ORDER_MOVE,
    INSTEP_ORDER_RALLY,
];

/// Each id takes a byte or more of the 64 KiB that an order may have.
const MAX_ELEMENTS: u32 = 64 << 10;

/// A command for some units. Those that have died or cannot do it are passed over; one that the
/// seat may not command gets the whole order refused. Each kind says which fields it reads.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepOrder {
    /// The struct's sizeof.
    pub size: u32,
    /// An `INSTEP_ORDER_` constant.
    pub kind: u32,
    /// The ids of the units that get the order.
    pub units: *const u32,
    /// The bytes of a custom order.
    pub data: *const c_void,
    /// How many ids `units` has.
    pub unit_count: u32,
    /// How many bytes `data` has.
    pub data_length: u32,
    /// 1 puts it after the units' other tasks; 0 replaces them.
    pub queued: InstepFlag,
    /// In fixed-point tiles.
    pub x: i32,
    /// In fixed-point tiles.
    pub y: i32,
    /// A unit.
    pub target: u32,
    /// A kind, an upgrade, an ability, a resource, a job or a code of your own.
    pub id: u32,
    /// How much to give.
    pub amount: i32,
    /// Whom to give it to.
    pub to_seat: u32,
    /// Leave it 0.
    pub reserved: u32,
}
impl Record for InstepOrder {
    fn reserved(&self) -> u32 {
        self.reserved
    }
}

fn command(order: &InstepOrder, data: &[u8]) -> Result<Command> {
    let (at, target, id) = (point(order.x, order.y), UnitId(order.target), order.id);
    let kind = || index("kind", id).map(KindId);
    Ok(match order.kind {
        INSTEP_ORDER_MOVE => Command::Move(at),
        INSTEP_ORDER_ATTACK_MOVE => Command::AttackMove(at),
        INSTEP_ORDER_ATTACK => Command::Attack(target),
        INSTEP_ORDER_STOP => Command::Stop,
        INSTEP_ORDER_HOLD => Command::Hold,
        INSTEP_ORDER_PATROL => Command::Patrol(at),
        INSTEP_ORDER_GATHER => Command::Gather(target),
        INSTEP_ORDER_BUILD => Command::Build(kind()?, at),
        INSTEP_ORDER_REPAIR => Command::Repair(target),
        INSTEP_ORDER_TRAIN => Command::Train(kind()?),
        INSTEP_ORDER_RESEARCH => Command::Research(UpgradeId(index("upgrade", id)?)),
        INSTEP_ORDER_UPGRADE => Command::Upgrade(kind()?),
        INSTEP_ORDER_CANCEL => {
            Command::Cancel(u8::try_from(id).map_err(|_| unknown("job", id))?.checked_sub(1))
        }
        INSTEP_ORDER_RALLY => Command::Rally(at, target),
        INSTEP_ORDER_CAST => Command::Cast(AbilityId(index("ability", id)?), at, target),
        INSTEP_ORDER_TRADE => Command::Trade(target),
        INSTEP_ORDER_GIVE => {
            let resource = ResourceId(index("resource", id)?);
            Command::Give(player("seat", order.to_seat)?, resource, order.amount)
        }
        INSTEP_ORDER_CUSTOM => Command::Custom(id, at, target, data.to_vec()),
        other => return Err(unknown("order kind", other)),
    })
}

pub(crate) unsafe fn read_order(order: *const InstepOrder) -> Result<Order> {
    unsafe { order_of(&read_struct(order, "order")?) }
}

unsafe fn order_of(given: &InstepOrder) -> Result<Order> {
    let fits = given.unit_count.max(given.data_length) <= MAX_ELEMENTS;
    ensure!(fits, LimitExceeded, "the order is over the limit of {MAX_ELEMENTS} bytes");
    let units = unsafe { slice(given.units, given.unit_count as usize, "units")? };
    let data = unsafe { slice(given.data.cast(), given.data_length as usize, "data")? };
    let order = Order::new(command(given, data)?, units.iter().copied().map(UnitId));
    Ok(if given.queued == 0 { order } else { order.queued() })
}

/// Queues a seat's order for the next tick. One that would be refused now fails with
/// `INSTEP_ERROR_REFUSED` and changes nothing; one that is refused when it runs raises an event.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_submit(
    world: *mut InstepWorld,
    seat: u32,
    order: *const InstepOrder,
) -> InstepResult {
    unsafe { drive(world, |world| world.submit(player("seat", seat)?, read_order(order)?)) }
}

/// A dry run, for a build ghost or a greyed-out button. `refusal` gets 0 if the order would be
/// taken now, or else an `INSTEP_REFUSAL_` constant.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_check(
    world: *const InstepWorld,
    seat: u32,
    order: *const InstepOrder,
    refusal: *mut u32,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let verdict = world.check(player("seat", seat)?, &read_order(order)?);
            out(refusal, "refusal")?.set(verdict.err().map_or(0, |refusal| refusal as u32))
        })
    }
}

/// What a right click means. From the `units`, `x`, `y` and `target` (0 for bare ground) of `order`,
/// whose own `kind` is ignored, `kind` gets the first that the seat could give of gather, attack,
/// trade, repair (if there is work to do), move and rally; or 0 for none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_suggest(
    world: *const InstepWorld,
    seat: u32,
    order: *const InstepOrder,
    kind: *mut u32,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let (seat, click) = (player("seat", seat)?, read_struct(order, "order")?);
            let mut order = order_of(&InstepOrder { kind: INSTEP_ORDER_STOP, ..click })?;
            let needs_work = world.unit(UnitId(click.target)).is_some_and(|target| {
                !target.is_finished() || target.health() < target.stats()[Stat::MaxHealth]
            });
            let mut meanings = CLICK_MEANINGS
                .into_iter()
                .filter(|&kind| kind != INSTEP_ORDER_REPAIR || needs_work);
            let meaning = meanings.find(|&kind| {
                command(&InstepOrder { kind, ..click }, &[]).is_ok_and(|command| {
                    order.command = command;
                    world.check(seat, &order).is_ok()
                })
            });
            out(kind, "kind")?.set(meaning.unwrap_or(0))
        })
    }
}

/// Where the centre of a building of this kind would be, if it were ordered at `x`, `y`: the place
/// to draw its ghost.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_world_site_centre(
    world: *const InstepWorld,
    kind: u32,
    x: i32,
    y: i32,
    centre_x: *mut i32,
    centre_y: *mut i32,
) -> InstepResult {
    unsafe {
        read(world, |world| {
            let found = world.rules().kinds.get(usize::from(index("kind", kind)?));
            let footprint = found.ok_or_else(|| unknown("kind", kind))?.footprint;
            let centre = Rect::around(point(x, y).tile(), footprint.max(1)).centre();
            let (x, y) = (out(centre_x, "centre_x")?, out(centre_y, "centre_y")?);
            x.set(centre.x.to_bits()).and(y.set(centre.y.to_bits()))
        })
    }
}

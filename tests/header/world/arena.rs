//! A small game on a small map, whose every unit a test can name.

use std::ffi::CStr;
use std::ptr::null;

use instep::ffi::*;

use crate::support::*;

const RULES: &str = r#"
    [start]
    bank = { gold = 100 }
    [units.hall]
    footprint = 3
    health = 500
    cost = { gold = 60 }
    build_time = 1
    trains = ["scout"]
    researches = ["boots"]
    supply_given = 10
    [units.scout]
    speed = 10
    cost = { gold = 30 }
    build_time = 1
    supply = 1
    builds = ["hall"]
    abilities = ["sprint"]
    [units.archer]
    damage = 60
    range = 6
    projectile_speed = 10
    [units.bird]
    domain = "air"
    [units.dragon]
    [upgrades.boots]
    research_time = 1
    percent = { speed = 20 }
    [effects.quick]
    duration = 2
    percent = { speed = 10 }
    [abilities.sprint]
    cooldown = 5
    uses = 3
    impacts = [{ reach = "self", apply = "quick" }]
"#;

const PLACES: &str = r#"
    starts = [{ at = [4, 4] }, { at = [43, 4] }, { at = [43, 19] }]
    things = [
        { kind = "hall", owner = "seat 1", at = [4, 4] },
        { kind = "scout", owner = "seat 1", at = [8, 8] },
        { kind = "archer", owner = "seat 1", at = [8, 12] },
        { kind = "bird", owner = "seat 1", at = [4, 21] },
        { kind = "hall", owner = "seat 2", at = [43, 4] },
        { kind = "scout", owner = "seat 2", at = [40, 8] },
        { kind = "hall", owner = "seat 3", at = [43, 19] },
    ]
"#;

/// Seat 1 is team 1, in the west of 48 by 24 open tiles; seats 2 and 3 are team 2, in the east. The
/// last four rows are two levels high.
pub struct Arena {
    pub rules: *mut InstepRules,
    pub world: *mut InstepWorld,
}

/// The centre of a tile.
pub fn centre(tile: i32) -> i32 {
    tile * INSTEP_ONE + INSTEP_ONE / 2
}

pub fn arena_rules(rule_step: bool) -> *mut InstepRules {
    let text = format!("version = 1\n[match]\nrule_step = {rule_step}\n{RULES}");
    get(|rules| unsafe { instep_rules_parse(text.as_ptr().cast(), text.len(), null(), rules) })
}

pub fn arena_map() -> *mut InstepMap {
    let grid = |symbol: &str, rows| format!("{}\n", symbol.repeat(48)).repeat(rows);
    let (terrain, heights) = (grid(".", 24), grid("0", 20) + &grid("2", 4));
    let text =
        format!("version = 2\nterrain = '''\n{terrain}'''\nheights = '''\n{heights}'''\n{PLACES}");
    get(|map| unsafe { instep_map_parse(text.as_ptr().cast(), text.len(), map) })
}

impl Arena {
    pub fn new() -> Self {
        Self::under(arena_rules(false))
    }

    pub fn under(rules: *mut InstepRules) -> Self {
        let seats = [1, 2, 2].map(|team| InstepSeatSetup {
            control: INSTEP_CONTROL_PERSON,
            team,
            ..Default::default()
        });
        let (map, seat_stride) = (arena_map(), size_of::<InstepSeatSetup>() as u32);
        let setup = sized!(InstepSetup { seat_count: 3, map, seats: seats.as_ptr(), seat_stride });
        let world = get(|world| unsafe { instep_world_new(rules, &setup, world) });
        unsafe { instep_map_free(map) };
        Self { rules, world }
    }

    pub fn id(&self, list: u32, name: &CStr) -> u32 {
        get(|id| unsafe { instep_rules_find(self.rules, list, name.as_ptr(), id) })
    }

    pub fn kind(&self, name: &CStr) -> u32 {
        self.id(INSTEP_LIST_KINDS, name)
    }

    pub fn units(&self, team: u32) -> Vec<InstepUnit> {
        rows(|rows, room, stride, n| unsafe {
            instep_world_units(self.world, team, rows, room, stride, n)
        })
    }

    /// The owner's first unit of this kind.
    pub fn find(&self, owner: u32, kind: &CStr) -> InstepUnit {
        let kind = self.kind(kind);
        self.units(0).into_iter().find(|unit| (unit.owner, unit.kind) == (owner, kind)).unwrap()
    }

    pub fn unit(&self, id: u32) -> InstepUnit {
        get(|row| unsafe { instep_world_unit(self.world, 0, id, row, size_of::<InstepUnit>()) })
    }

    pub fn stat(&self, unit: u32, stat: u32) -> i32 {
        get(|value| unsafe { instep_world_unit_stat(self.world, unit, stat, value) })
    }

    pub fn gold(&self, seat: u32) -> i32 {
        list(|bank, room, n| unsafe { instep_world_bank(self.world, seat, bank, room, n) })[0]
    }

    pub fn events(&self, team: u32) -> Vec<InstepEvent> {
        rows(|rows, room, stride, n| unsafe {
            instep_world_take_events(self.world, team, rows, room, stride, n)
        })
    }

    pub fn submit(&self, seat: u32, unit: u32, order: InstepOrder) -> InstepResult {
        unsafe {
            instep_world_submit(
                self.world,
                seat,
                &InstepOrder { units: &unit, unit_count: 1, ..order },
            )
        }
    }

    pub fn walk(&self, unit: InstepUnit, column: i32, row: i32) {
        let order =
            sized!(InstepOrder { kind: INSTEP_ORDER_MOVE, x: centre(column), y: centre(row) });
        ok(self.submit(unit.owner, unit.id, order));
    }

    pub fn run(&self, ticks: u32) {
        (0..ticks).for_each(|_| ok(unsafe { instep_world_tick(self.world) }));
    }
}

impl Drop for Arena {
    fn drop(&mut self) {
        unsafe { instep_world_free(self.world) };
        unsafe { instep_rules_free(self.rules) };
    }
}

pub fn hash(world: *const InstepWorld) -> u64 {
    get(|hash| unsafe { instep_world_hash(world, hash) })
}

pub fn snapshot(world: *const InstepWorld) -> Vec<u8> {
    list(|bytes: *mut u8, room, n| unsafe { instep_world_snapshot(world, bytes.cast(), room, n) })
}

pub fn state(world: *const InstepWorld) -> InstepWorldState {
    let mut state = sized!(InstepWorldState {});
    ok(unsafe { instep_world_state(world, &mut state) });
    state
}

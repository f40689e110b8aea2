//! The steps that a game takes itself: its rule step, or the whole of its own simulation.

use std::ffi::c_void;

use super::InstepMatch;
use super::events::seat_change_code;
use crate::error::{Result, ensure};
use crate::ffi::boundary::{
    Record, copy_bytes, out_struct, slice, with, with_mut, write_bytes, write_rows,
};
use crate::ffi::numbers::{id, optional_player, player};
use crate::ffi::{InstepFlag, InstepResult};
use crate::play::{GameStep, Input};
use crate::session::MAX_ORDER_BYTES;
use crate::sim::MAX_SNAPSHOT_BYTES;

/// Run the rule step on the match's world, and end it. The only step of a game with a rules file.
pub const INSTEP_STEP_RULES: u32 = 1;
/// Build the first state from the room's seed and seats.
pub const INSTEP_STEP_START: u32 = 2;
/// Take the inputs in order, then run one tick.
pub const INSTEP_STEP_TICK: u32 = 3;
/// Write out the whole state, and answer with `instep_match_answer_save`.
pub const INSTEP_STEP_SAVE: u32 = 4;
/// Replace the whole state with the step's data, and answer with `instep_match_answer_load`.
pub const INSTEP_STEP_LOAD: u32 = 5;
/// Hash each section of the state, and answer with `instep_match_answer_hash`.
pub const INSTEP_STEP_HASH: u32 = 6;

/// What the game must do next.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepStep {
    /// The struct's sizeof.
    pub size: u32,
    /// An `INSTEP_STEP_` constant; 0 when this frame has no more.
    pub kind: u32,
    /// The number of the tick to run, counting from 1; for other steps, of the last one run.
    pub tick: u32,
    /// The rows of `instep_match_step_inputs`.
    pub input_count: u32,
    /// The bytes of `instep_match_step_data`.
    pub data_length: u32,
}
impl Record for InstepStep {}

/// An order or a seat change that a tick takes: a row of `instep_match_step_inputs`.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C)]
pub struct InstepInput {
    /// Whose it is. Any client can send any bytes, so validate every order against its seat.
    pub seat: u32,
    /// An `INSTEP_SEAT_` constant; 0 for an order.
    pub change: u32,
    /// Where the order's bytes start in the step's data.
    pub offset: u32,
    /// How many they are.
    pub length: u32,
}
impl Record for InstepInput {}

/// Carries on the frame that `instep_match_update` began, within its budget, up to the next step
/// that the game must take. There is none while an answer is owed or a rule step is open, and an
/// answer may come in a later frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_next_step(
    match_: *mut InstepMatch,
    step: *mut InstepStep,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            let step = out_struct(step, "step")?;
            held.step = held.next_step()?;
            step.set(InstepStep::of(&held.step, held.tick_count()))
        })
    }
}

/// Lists the inputs of the step last taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_step_inputs(
    match_: *const InstepMatch,
    buffer: *mut InstepInput,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(match_, |held| write_step_inputs(&held.step, buffer, capacity, stride, length)) }
}

/// Copies out the data of the step last taken: a tick's orders end to end, or the state to load.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_step_data(
    match_: *const InstepMatch,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> InstepResult {
    unsafe { with(match_, |held| write_step_data(&held.step, buffer, capacity, length)) }
}

/// Answers a save step with the whole state, up to 256 MiB.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_answer_save(
    match_: *mut InstepMatch,
    state: *const c_void,
    length: usize,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.answer_save(read_state(state, length)?.to_vec())) }
}

/// Answers a load step. If the state could not be read (`loaded` is 0), another peer's is asked
/// for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_answer_load(
    match_: *mut InstepMatch,
    loaded: InstepFlag,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.answer_load(loaded != 0)) }
}

/// Answers a hash step, with a hash for each section that the game named.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_answer_hash(
    match_: *mut InstepMatch,
    sections: *const u64,
    count: usize,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.answer_hash(slice(sections, count, "sections")?)) }
}

/// Gives an order of up to 64 KiB to a game's own simulation, for this machine's seat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_send(
    match_: *mut InstepMatch,
    order: *const c_void,
    length: usize,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            held.send(None, copy_bytes(order, length, MAX_ORDER_BYTES, "order")?)
        })
    }
}

/// On the leader's machine, gives an order for a seat that is empty or lent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_send_for_bot(
    match_: *mut InstepMatch,
    seat: u32,
    order: *const c_void,
    length: usize,
) -> InstepResult {
    unsafe {
        with_mut(match_, |held| {
            held.send(
                Some(player("seat", seat)?),
                copy_bytes(order, length, MAX_ORDER_BYTES, "order")?,
            )
        })
    }
}

/// Reports that the simulation has knocked a seat out. Every machine makes the call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_eliminate(
    match_: *mut InstepMatch,
    seat: u32,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.eliminate(player("seat", seat)?)) }
}

/// Reports that the simulation is decided, with the winning team or 0 for a draw. Every machine
/// makes the call, and again after loading a decided state. Ticks still come until all have.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn instep_match_finish(
    match_: *mut InstepMatch,
    winner: u32,
) -> InstepResult {
    unsafe { with_mut(match_, |held| held.finish(optional_player("team", winner)?)) }
}

impl InstepStep {
    pub(crate) fn of(step: &Option<GameStep>, tick: u32) -> Self {
        Self {
            size: 0,
            kind: step.as_ref().map_or(0, kind_of),
            tick,
            input_count: inputs_of(step).len() as u32,
            data_length: data_of(step).map(<[u8]>::len).sum::<usize>() as u32,
        }
    }
}

pub(crate) unsafe fn write_step_inputs(
    step: &Option<GameStep>,
    buffer: *mut InstepInput,
    capacity: usize,
    stride: usize,
    length: *mut usize,
) -> Result<()> {
    let mut end = 0;
    let rows = inputs_of(step).iter().map(|input| {
        let (seat, change, length) = match *input {
            Input::Order { seat, ref bytes } => (seat, 0, bytes.len() as u32),
            Input::Seat { seat, change } => (seat, seat_change_code(change), 0),
        };
        end += length;
        InstepInput { seat: id(seat), change, offset: end - length, length }
    });
    unsafe { write_rows(rows, buffer, capacity, stride, length) }.map(drop)
}

pub(crate) unsafe fn write_step_data(
    step: &Option<GameStep>,
    buffer: *mut c_void,
    capacity: usize,
    length: *mut usize,
) -> Result<()> {
    let data = data_of(step).collect::<Vec<_>>().concat();
    unsafe { write_bytes(&data, buffer, capacity, length) }
}

pub(crate) unsafe fn read_state<'a>(state: *const c_void, length: usize) -> Result<&'a [u8]> {
    ensure!(length <= MAX_SNAPSHOT_BYTES, LimitExceeded, "a state is 256 MiB at most");
    unsafe { slice(state.cast(), length, "state") }
}

fn kind_of(step: &GameStep) -> u32 {
    match step {
        GameStep::RuleStep => INSTEP_STEP_RULES,
        GameStep::Start => INSTEP_STEP_START,
        GameStep::Tick(_) => INSTEP_STEP_TICK,
        GameStep::Save => INSTEP_STEP_SAVE,
        GameStep::Load(_) => INSTEP_STEP_LOAD,
        GameStep::Hash => INSTEP_STEP_HASH,
    }
}

fn inputs_of(step: &Option<GameStep>) -> &[Input] {
    if let Some(GameStep::Tick(inputs)) = step { inputs } else { &[] }
}

fn data_of(step: &Option<GameStep>) -> impl Iterator<Item = &[u8]> {
    let state = if let Some(GameStep::Load(state)) = step { Some(state) } else { None };
    let orders = inputs_of(step).iter().filter_map(|input| match input {
        Input::Order { bytes, .. } => Some(bytes),
        Input::Seat { .. } => None,
    });
    state.into_iter().chain(orders).map(Vec::as_slice)
}

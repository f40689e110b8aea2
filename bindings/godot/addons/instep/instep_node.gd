@icon("icon.svg")
class_name InstepNode
extends Node
## Runs a match or a replay in the scene tree, and turns what happens into signals.
##
## Hand it an [InstepMatch] with [method run_match], or an [InstepPlayback] with
## [method run_playback]. Each frame, before other nodes and even while the tree is paused, it runs
## the ticks that are due, emits their events, and then emits [signal updated].

## The frame's ticks have run. Draw [member world] at [member fraction].
signal updated
## The match is over, or the replay cannot go on. It can be read until [method stop].
signal failed(result: int, message: String)
## Something happened in the world that [member team] may know of.
signal world_event(event: InstepEvent)
## A seek, a rejoin or a repair swapped the whole state: forget every unit's id.
signal world_replaced
## Run your rule step on this world. The node ends the step afterwards, so do not await.
signal rule_step(world: InstepWorld)
## A game's own simulation must take this step, and give any answer that it needs.
signal step_due(step: InstepStep)
## Every event of the match, just before its own signal below. The text may be a player's own.
signal match_event(event: InstepMatchEvent, text: String)
## Seats, picks, the recipe or the phase changed: read the room again.
signal room_changed
## A member came into the room.
signal member_joined(member: int, member_name: String)
## A member is gone for good. The reason is an [code]Instep.LEFT_[/code] constant.
signal member_left(member: int, member_name: String, reason: int)
## A member, who may be this machine, said a line. Never show it as BBCode.
signal chat_received(member: int, line: String, team_only: bool)
## A request to the room looked fine, but another's got there first.
signal request_refused(reason: String)
## A game is set, or this machine has rejoined one: build the scene.
signal game_loading
## Loading is over and ticks begin.
signal game_began
## A seat changed hands or is out. The change is an [code]Instep.SEAT_[/code] constant.
signal seat_changed(seat: int, change: int)
## A seat voted to surrender, or took that back.
signal surrender_voted(seat: int, yes: bool)
## Ticks have stopped for a seat, which asked or dropped.
signal game_paused(seat: int, dropped: bool)
## Ticks go on.
signal game_resumed
## Ticks now come at this share of their usual rate.
signal speed_changed(percent: int)
## A teammate, or this machine, marked a fixed-point place.
signal pinged(seat: int, position: Vector2i, code: int)
## A teammate gave an order that has not run yet. [method Instep.order_decode] reads it.
signal ally_ordered(seat: int, order: PackedByteArray)
## No host is heard.
signal host_lost
## Turns flow again, from this member.
signal host_found(member: int)
## This machine is not gaining on the game, so the AI keeps its seat.
signal too_slow
## Two simulations disagreed. [method InstepMatch.desync] gives the numbers.
signal desynced(description: String)
## The game is over. The ending is an [code]Instep.ENDING_[/code] constant.
signal game_ended(ending: int)
## [method InstepMatch.ticket] has changed.
signal ticket_changed
## The ticket or the replay could not be written. The match goes on.
signal write_failed(message: String)
## This member leads the room from here on.
signal leader_changed(member: int)

## For [member viewer]: the team of this machine's seat, or everything if it has none.
const OWN_TEAM: int = -1

## About how long a frame may spend on ticks. 0 is no limit.
@export_range(0, 100000, 100, "or_greater", "suffix:µs") var budget_microseconds: int = 8000
## Whose events [signal world_event] gives: a team, 0 for everyone's, or [constant OWN_TEAM].
@export_range(-1, 8) var viewer: int = OWN_TEAM

## The match that is running, or null.
var current_match: InstepMatch
## Where [member current_match] stands, or null.
var state: InstepMatchState
## The replay that is being watched, or null.
var playback: InstepPlayback
## Where [member playback] stands, or null.
var playback_state: InstepPlaybackState
## The world to draw, or null while there is none.
var world: InstepWorld
## The tick on show.
var tick: int = 0
## How far to draw between the last two ticks, from 0 to 1.
var fraction: float = 0.0
## The team that [member viewer] comes to, for [member InstepView.team].
var team: int:
	get:
		if viewer != OWN_TEAM:
			return viewer
		return state.team if state else 0

var _lent_world: InstepWorld
var _has_failed: bool = false
var _unheard_signal: String = ""
# Matches that have been left, and are still telling their host.
var _leaving: Array[InstepMatch] = []


func _init() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	process_priority = -100


func _process(delta: float) -> void:
	update(delta)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		stop()


## Stops what was running and runs this match. Given null, as a failed [method InstepMatch.host]
## or [method InstepMatch.join] returns, it changes nothing and returns that call's error code.
func run_match(new_match: InstepMatch) -> int:
	if new_match == null:
		return _cause_of_null()
	if new_match != current_match:
		stop()
		current_match = new_match
		_lent_world = new_match.world()
	_read_state()
	return Instep.last_result()


## As [method run_match], for a replay.
func run_playback(new_playback: InstepPlayback) -> int:
	if new_playback == null:
		return _cause_of_null()
	if new_playback != playback:
		stop()
		playback = new_playback
		_lent_world = new_playback.world()
	_read_state()
	return Instep.last_result()


## Releases the match or the playback. To the other players that looks like a crash, so the seat
## is kept for a rejoin.
func stop() -> void:
	if current_match:
		current_match.release()
	if playback:
		playback.release()
	_forget()


## Gives up the seat for good, and stops.
func leave() -> void:
	if current_match and not current_match.is_released() and current_match.leave() == Instep.OK:
		_leaving.append(current_match)
		_forget()
	stop()


## Runs one frame. Call it yourself only after [code]set_process(false)[/code].
func update(delta: float) -> void:
	_finish_leaving()
	var lent: InstepWorld = _lent_world
	if not _is_running(lent):
		_forget()
		return
	if not _has_failed:
		_run_frame(lent, delta)
	if _is_running(lent):
		updated.emit()


func _run_frame(lent: InstepWorld, delta: float) -> void:
	var result: int = _update_lender(delta)
	if result == Instep.OK:
		result = _take_steps(lent)
	if not _is_running(lent):
		return
	var message: String = Instep.last_error() if result != Instep.OK else ""
	if _unheard_signal:
		message = "this game needs a handler for InstepNode's signal " + _unheard_signal
		push_error(message)
	# A replay that no longer matches its fingerprints can still be watched up to there.
	_has_failed = result != Instep.OK and not (playback and result == Instep.ERROR_DESYNC)
	_read_state()
	_emit_match_events(lent)
	_emit_world_events(lent)
	if _is_running(lent) and result != Instep.OK:
		failed.emit(result, message)


# Any signal's handler may have stopped what lent this world, or started something else.
func _is_running(lent: InstepWorld) -> bool:
	return lent != null and lent == _lent_world and not lent.is_released()


func _cause_of_null() -> int:
	return Instep.ERROR_INVALID_ARGUMENT if Instep.last_result() == Instep.OK else Instep.last_result()


func _forget() -> void:
	current_match = null
	state = null
	playback = null
	playback_state = null
	world = null
	tick = 0
	fraction = 0.0
	_lent_world = null
	_has_failed = false
	_unheard_signal = ""


func _finish_leaving() -> void:
	for index: int in range(_leaving.size() - 1, -1, -1):
		var left: InstepMatch = _leaving[index]
		var goes_on: bool = not left.is_released() and left.update(1) == Instep.OK
		if not goes_on or left.state().status == Instep.STATUS_CLOSED:
			left.release()
			_leaving.remove_at(index)


func _update_lender(delta: float) -> int:
	if current_match:
		return current_match.update(budget_microseconds)
	return playback.update(roundi(delta * 1e6), budget_microseconds)


func _take_steps(lent: InstepWorld) -> int:
	while _is_running(lent):
		var step: InstepStep = current_match.next_step() if current_match else playback.next_step()
		if step == null or step.kind == 0:
			return Instep.last_result()
		var needed: Signal = rule_step if step.kind == Instep.STEP_RULES else step_due
		if not needed.has_connections():
			_unheard_signal = needed.get_name()
			return Instep.ERROR_WRONG_STATE
		if step.kind != Instep.STEP_RULES:
			step_due.emit(step)
			continue
		rule_step.emit(lent)
		if _is_running(lent) and lent.rule_step_end() != Instep.OK:
			return Instep.last_result()
	return Instep.OK


# After a bug in Instep no state can be read, and there is nothing to draw.
func _read_state() -> void:
	if current_match:
		var found: InstepMatchState = current_match.state()
		state = found if found else InstepMatchState.new()
		_show(state.has_world, state.tick, state.fraction)
	else:
		var found: InstepPlaybackState = playback.state()
		playback_state = found if found else InstepPlaybackState.new()
		_show(playback_state.has_world, playback_state.tick, playback_state.fraction)


func _show(has_world: bool, new_tick: int, new_fraction: float) -> void:
	# A rule step that nobody took is still open, and such a world cannot be drawn.
	world = _lent_world if has_world and not _unheard_signal else null
	tick = new_tick
	fraction = new_fraction


func _emit_world_events(lent: InstepWorld) -> void:
	if not _is_running(lent) or world == null:
		return
	for event: InstepEvent in world.take_events(team):
		if _is_running(lent):
			world_event.emit(event)
		if _is_running(lent) and event.kind == Instep.EVENT_WORLD_REPLACED:
			world_replaced.emit()


func _emit_match_events(lent: InstepWorld) -> void:
	while _is_running(lent) and current_match:
		var event: InstepMatchEvent = current_match.next_event()
		if event == null or event.kind == 0:
			return
		var text: String = current_match.event_text()
		match_event.emit(event, text)
		if _is_running(lent):
			_emit_named(event, text)


func _emit_named(event: InstepMatchEvent, text: String) -> void:
	match event.kind:
		Instep.MATCH_EVENT_ROOM_CHANGED:
			room_changed.emit()
		Instep.MATCH_EVENT_JOINED:
			member_joined.emit(event.member, text)
		Instep.MATCH_EVENT_LEFT:
			member_left.emit(event.member, text, event.value)
		Instep.MATCH_EVENT_CHAT:
			chat_received.emit(event.member, text, event.value == 1)
		Instep.MATCH_EVENT_REFUSED:
			request_refused.emit(text)
		Instep.MATCH_EVENT_LOADING:
			game_loading.emit()
		Instep.MATCH_EVENT_BEGAN:
			game_began.emit()
		Instep.MATCH_EVENT_SEAT_CHANGED:
			seat_changed.emit(event.seat, event.value)
		Instep.MATCH_EVENT_SURRENDER_VOTE:
			surrender_voted.emit(event.seat, event.value == 1)
		Instep.MATCH_EVENT_PAUSED:
			game_paused.emit(event.seat, event.value == 1)
		Instep.MATCH_EVENT_RESUMED:
			game_resumed.emit()
		Instep.MATCH_EVENT_SPEED_CHANGED:
			speed_changed.emit(event.value)
		Instep.MATCH_EVENT_PING:
			pinged.emit(event.seat, event.position, event.value)
		Instep.MATCH_EVENT_ALLY_ORDER:
			ally_ordered.emit(event.seat, current_match.event_data())
		Instep.MATCH_EVENT_HOST_LOST:
			host_lost.emit()
		Instep.MATCH_EVENT_HOST_FOUND:
			host_found.emit(event.member)
		Instep.MATCH_EVENT_TOO_SLOW:
			too_slow.emit()
		Instep.MATCH_EVENT_DESYNC:
			desynced.emit(text)
		Instep.MATCH_EVENT_ENDED:
			game_ended.emit(event.value)
		Instep.MATCH_EVENT_TICKET_CHANGED:
			ticket_changed.emit()
		Instep.MATCH_EVENT_WRITE_FAILED:
			write_failed.emit(text)
		Instep.MATCH_EVENT_LEADER_CHANGED:
			leader_changed.emit(event.member)

class_name SeatCard
extends PanelContainer
## One seat of the room: who has it, their picks, and what this player may change about it.

## In the order of Instep's STRENGTH_ constants.
const STRENGTHS: PackedStringArray = ["Normal AI", "Easy AI", "Hard AI"]

var _app: App
var _seat: InstepRoomSeat
var _style := Style.panel(8, 8)
var _team := Ui.label("", Palette.FAINT, 13)
var _player := Ui.clipped(Ui.label("", Palette.TEXT, 18))
var _readiness := Ui.label("", Palette.GOOD, 14)
var _sit := Ui.button("Sit here", _ask_to_sit)
var _kick := Ui.button("Kick", _ask_to_kick)
var _strength := Ui.choice(STRENGTHS, _choose_strength)
var _faction: OptionButton
var _perk: OptionButton


func _init(app: App, rules: InstepRules, number: int) -> void:
	_app = app
	_style.border_width_left = 6
	_style.content_margin_left = 16
	_style.border_color = Palette.of(number)
	add_theme_stylebox_override("panel", _style)
	var running := app.instep.current_match
	_faction = _picker("Any faction", rules, Instep.LIST_FACTIONS, running.room_pick_faction)
	_perk = _picker("Any perk", rules, Instep.LIST_PERKS, running.room_pick_perk)
	for small: Control in [_sit, _kick, _strength, _faction, _perk]:
		small.add_theme_font_size_override("font_size", 13)
	var top := Ui.row([_team, _player, _readiness, _sit, _kick])
	top.custom_minimum_size.y = 33
	add_child(Ui.column([top, Ui.row([_faction, _perk, Ui.wide(_strength)], 6)], 4))


func refresh(room: InstepRoomState, seat: InstepRoomSeat, state: InstepMatchState) -> void:
	_seat = seat
	var in_lobby := room.phase == Instep.PHASE_LOBBY
	var is_own := seat.seat == state.seat
	var is_empty := seat.member == 0
	var may_pick := in_lobby and (not seat.ready if is_own else is_empty and state.is_leader)
	_team.text = "Team %d" % seat.team + (" · %d won" % seat.team_wins if seat.team_wins else "")
	_player.text = "Open seat" if is_empty else _app.journal.seat_name(seat.seat)
	_player.text += " (you)" if is_own else ""
	_player.modulate = Palette.FAINT if is_empty else Color.WHITE
	_readiness.text = (
		"Picking" if room.drafting_seat == seat.seat else "Ready" if seat.ready else ""
	)
	_style.bg_color = Color(Palette.PANEL.lightened(0.04 if is_own else 0.0), 0.94)
	_sit.visible = in_lobby and is_empty and state.seat != 0
	_kick.visible = state.is_leader and not is_empty and not is_own
	_strength.visible = is_empty
	_strength.disabled = not may_pick
	_strength.select(seat.strength)
	_faction.disabled = not may_pick or room.faction_mode != Instep.FACTIONS_CHOSEN
	_faction.select(seat.faction)
	_perk.disabled = not may_pick
	_perk.select(seat.perk)


## An item's index is its id in the rules, and 0 leaves the pick to the dice.
func _picker(open: String, rules: InstepRules, list: int, pick: Callable) -> OptionButton:
	var choose := func(id: int) -> void: _app.attempt(pick.call(_seat.seat, id))
	var made := Ui.choice(PackedStringArray([open]) + Words.titles(rules, list), choose)
	made.visible = made.item_count > 1
	return Ui.wide(made)


func _ask_to_sit() -> void:
	_app.attempt(_app.instep.current_match.room_sit(_seat.seat))


func _ask_to_kick() -> void:
	_app.attempt(_app.instep.current_match.room_kick(_seat.member))


func _choose_strength(strength: int) -> void:
	_app.attempt(_app.instep.current_match.room_set_ai(_seat.seat, strength))

class_name CommandCard
extends PanelContainer
## A button and a key for each thing that the selection can do.

const BASIC_KEYS: Dictionary[int, Key] = {
	Instep.ORDER_ATTACK_MOVE: KEY_A,
	Instep.ORDER_STOP: KEY_S,
	Instep.ORDER_HOLD: KEY_H,
	Instep.ORDER_PATROL: KEY_P,
	Instep.ORDER_CANCEL: KEY_DELETE,
}
const KEYS: Array[Key] = [KEY_Q, KEY_W, KEY_E, KEY_R, KEY_T, KEY_Z, KEY_X, KEY_C, KEY_V, KEY_B]
## Refusals that no choice of place or target would mend.
const LACKS: Array[int] = [
	Instep.REFUSAL_CANNOT_AFFORD,
	Instep.REFUSAL_NO_SUPPLY,
	Instep.REFUSAL_MISSING_REQUIREMENT,
	Instep.REFUSAL_LIMIT_REACHED,
	Instep.REFUSAL_NO_MANA,
	Instep.REFUSAL_COOLING_DOWN,
]

var _field: Battlefield
var _selection: Selection
var _commander: Commander
var _kinds: Array[int] = []
var _buttons: Dictionary[Deed, Button] = {}
var _offers := Ui.grid(5, 4)
var _basics := Ui.row([], 4)


func _init(field: Battlefield, selection: Selection, commander: Commander) -> void:
	_field = field
	_selection = selection
	_commander = commander
	add_theme_stylebox_override("panel", Style.panel(6))
	add_child(Ui.column([_offers, _basics], 4))
	hide()
	selection.changed.connect(_refresh)


func _refresh() -> void:
	visible = _selection.takes_orders()
	var kinds: Array[int] = []
	for unit in _selection.units:
		if visible and unit.kind not in kinds:
			kinds.append(unit.kind)
	if kinds != _kinds:
		_kinds = kinds
		_rebuild()
	var ids := _selection.ids()
	for deed in _buttons:
		var order := deed.to_order(ids, _selection.place_of(_selection.units[0]))
		var refusal := _field.instep.world.check(_field.instep.state.seat, order)
		var is_lacking := refusal in LACKS if deed.is_aimed else refusal != 0
		_buttons[deed].modulate.a = 0.45 if is_lacking else 1.0
		_buttons[deed].tooltip_text = _explain(deed, refusal if is_lacking else 0)


func _rebuild() -> void:
	Ui.empty(_offers)
	Ui.empty(_basics)
	_buttons.clear()
	for deed in Deed.offered_by(_field.rules, _kinds):
		var button := Ui.button(deed.title, _commander.begin.bind(deed))
		button.add_theme_font_size_override("font_size", 11)
		_buttons[deed] = button
		if deed.order_kind in BASIC_KEYS:
			_basics.add_child(Ui.wide(button))
			button.text += " (%s)" % _bind(button, BASIC_KEYS[deed.order_kind])
		else:
			_add_offer(deed, button)
	_offers.visible = _offers.get_child_count() > 0


func _add_offer(deed: Deed, button: Button) -> void:
	var place := _offers.get_child_count()
	_offers.add_child(button)
	button.custom_minimum_size = Vector2(91, 70)
	button.clip_text = true
	button.expand_icon = true
	button.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	button.vertical_icon_alignment = VERTICAL_ALIGNMENT_TOP
	button.theme_type_variation = "Tile"
	if deed.pictured:
		button.icon = _field.wardrobe.portrait(deed.pictured, _field.instep.state.seat)
	else:
		button.icon = Wardrobe.emblem(deed.order_kind == Instep.ORDER_CAST)
	if place < KEYS.size():
		var key := Ui.label(_bind(button, KEYS[place]), Palette.GOLD, 12)
		Ui.pin(button, key, Vector2(0, 0), Vector2(-3, -6))


## Returns the key's name.
func _bind(button: Button, key: Key) -> String:
	var press := InputEventKey.new()
	press.keycode = key
	button.shortcut = Shortcut.new()
	button.shortcut.events = [press]
	button.shortcut_in_tooltip = false
	return OS.get_keycode_string(key)


func _explain(deed: Deed, refusal: int) -> String:
	var level := 1
	if deed.order_kind == Instep.ORDER_RESEARCH:
		level += _field.instep.world.upgrade_levels(_field.instep.state.seat)[deed.id - 1]
	var lines := [deed.title, Words.price(_field.rules, deed.cost, level)]
	if refusal:
		lines.append(Words.sentence(Instep.refusal_text(refusal)))
	return "\n".join(lines.filter(func(line: String) -> bool: return line != ""))

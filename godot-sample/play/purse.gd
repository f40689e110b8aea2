class_name Purse
extends PanelContainer
## The game's clock, and the player's resources and supply.

var _instep: InstepNode
var _resources: PackedStringArray
var _tick_seconds: float
var _clock := Ui.label("", Palette.FAINT, 18)
var _amounts := Ui.label("", Palette.GOLD, 18)


func _init(instep: InstepNode, rules: InstepRules) -> void:
	_instep = instep
	_resources = Words.titles(rules, Instep.LIST_RESOURCES)
	_tick_seconds = rules.info().tick_ms / 1000.0
	add_theme_stylebox_override("panel", Style.panel(9))
	add_child(Ui.row([_clock, _amounts], 20))


func _process(_delta: float) -> void:
	_clock.text = Words.clock(_instep.tick * _tick_seconds)
	var seat := _instep.state.seat
	_amounts.visible = seat != 0
	if _instep.world == null or seat == 0:
		return
	var bank := _instep.world.bank(seat)
	var parts := PackedStringArray()
	for index in _resources.size():
		parts.append("%s %d" % [_resources[index], bank[index]])
	var standing := _instep.world.seats()[seat - 1]
	if standing.supply_used + standing.supply_limit > 0:
		parts.append("Supply %d/%d" % [standing.supply_used, standing.supply_limit])
	_amounts.text = "     ".join(parts)

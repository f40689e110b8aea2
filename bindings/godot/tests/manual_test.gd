extends Suite
## The fragments that docs/godot.md and the addon's README quote.

const BLINK: int = 1


func test_a_unit_blinks_is_drawn_and_walks_to_a_click() -> void:
	var table: Table = Table.new()
	add_child(table)
	var node: InstepNode = table.add_machine()
	node.rule_step.connect(_on_rule_step)
	var config: InstepMatchConfig = InstepMatchConfig.new()
	config.rules = InstepRules.builtin("tug").with_value("match.rule_step", "true")
	var room: InstepRoomConfig = table.room_for(1, setup_of(2), 0)
	var multimesh: MultiMesh = MultiMesh.new()
	var view: InstepView = InstepView.new()

	node.run_match(InstepMatch.offline(config, room))
	node.updated.connect(
		func() -> void:
			if node.world:
				node.world.fill_multimesh(multimesh, view, node.fraction)
	)

	# An offline match keeps real time.
	node.updated.connect(OS.delay_msec.bind(5))
	check(table.begin([node]), "no game began")
	var is_own: Callable = func(unit: InstepUnit) -> bool: return unit.owner == node.state.seat
	var builder: InstepUnit = node.world.units(0).filter(is_own)[0]
	var order: InstepOrder = InstepOrder.new()
	order.kind = Instep.ORDER_CUSTOM
	order.id = BLINK
	order.units = [builder.id]
	order.position = builder.position + Vector2i(Instep.ONE, 0)
	ok(node.current_match.submit(order))
	var has_blinked: Callable = func() -> bool:
		return node.world.unit(0, builder.id).position == order.position
	check(table.run_until(has_blinked), "the unit did not blink")
	same(multimesh.visible_instance_count, node.world.units(0).size())

	var goal: Vector2i = order.position + Vector2i(0, Instep.ONE)
	ok(_right_click(node, view, [builder.id], Instep.to_tiles(goal)))
	var has_walked: Callable = func() -> bool:
		return node.world.unit(0, builder.id).y > order.y
	check(table.run_until(has_walked), "the unit did not walk")


func _right_click(node: InstepNode, view: InstepView, ids: Array[int], click: Vector2) -> int:
	var order: InstepOrder = InstepOrder.new()
	order.units = ids
	order.position = view.to_map(Vector3(click.x, click.y, 0))
	order.kind = node.world.suggest(node.state.seat, order)
	return node.current_match.submit(order)


func _on_rule_step(world: InstepWorld) -> void:
	for order: InstepCustomOrder in world.rule_step_orders():
		if order.id == BLINK:
			world.rule_step_place(order.first_unit, order.position)

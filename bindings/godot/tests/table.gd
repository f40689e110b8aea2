class_name Table
extends Node
## Several machines on one simulated network, each with an InstepNode that is run by hand.

const FRAME_SECONDS: float = 0.02
const MOST_FRAMES: int = 5000

var network: InstepNetwork = InstepNetwork.create(1)


func _init() -> void:
	var conditions: InstepConditions = InstepConditions.new()
	conditions.delay_ms = 30
	conditions.loss_percent = 3
	network.set_conditions(conditions)


func config_for(peer_id: int) -> InstepMatchConfig:
	var config: InstepMatchConfig = InstepMatchConfig.new()
	config.transport = Instep.TRANSPORT_SIMULATED
	config.network = network
	config.peer_id = peer_id
	config.name = "peer %d" % peer_id
	return config


func room_for(people: int, setup: InstepSetup, tick_limit: int) -> InstepRoomConfig:
	var room: InstepRoomConfig = InstepRoomConfig.new()
	room.people = people
	room.setup = setup
	room.tick_limit = tick_limit
	room.countdown_ms = Instep.ZERO
	return room


func add_machine() -> InstepNode:
	var node: InstepNode = InstepNode.new()
	node.budget_microseconds = 0
	add_child(node)
	node.set_process(false)
	return node


## Runs frames until the condition holds, and says whether it came to.
func run_until(condition: Callable) -> bool:
	for _frame: int in MOST_FRAMES:
		if condition.call():
			return true
		network.advance(roundi(FRAME_SECONDS * 1e6))
		for node: InstepNode in get_children():
			node.update(FRAME_SECONDS)
	return false


## Seats these machines' people and runs until all have begun.
func begin(nodes: Array[InstepNode]) -> bool:
	for node: InstepNode in nodes:
		if not run_until(func() -> bool: return node.state.seat > 0 and node.state.in_room):
			return false
	for node: InstepNode in nodes:
		node.current_match.room_set_ready(true)
	var has_begun: Callable = func(node: InstepNode) -> bool: return node.tick > 0
	return run_until(func() -> bool: return nodes.all(has_begun))

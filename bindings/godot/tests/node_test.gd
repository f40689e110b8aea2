extends Suite
## InstepNode's frame loop and signals.

var _table: Table = Table.new()
var _host: InstepNode
var _guest: InstepNode
var _heard: Array[Array] = []


func _ready() -> void:
	add_child(_table)
	_host = _table.add_machine()
	_guest = _table.add_machine()
	var config: InstepMatchConfig = _table.config_for(1)
	config.rules = InstepRules.builtin("tug")
	config.password = "open"
	_host.run_match(InstepMatch.host(config, _table.room_for(2, setup_of(4), 60)))


func test_a_match_speaks_in_signals() -> void:
	_host.member_joined.connect(func(_member: int, who: String) -> void: _heard.append([who]))
	_host.chat_received.connect(
		func(member: int, line: String, team_only: bool) -> void:
			_heard.append([member, line, team_only])
	)
	_host.game_loading.connect(func() -> void: _heard.append(["loading", _host.world != null]))
	_host.game_ended.connect(func(ending: int) -> void: _heard.append([ending, _host.tick]))
	var kinds: Array[int] = []
	_host.world_event.connect(func(event: InstepEvent) -> void: kinds.append(event.kind))
	_join("open")
	check(_host.world == null, "there is a world before the game")
	check(_table.begin([_host, _guest]), "no game began")
	same(_guest.team, _guest.current_match.room_seats()[_guest.state.seat - 1].team)
	ok(_guest.current_match.room_chat("[b]héllo"))
	check(_table.run_until(func() -> bool: return _heard.size() == 5), "it did not end")
	var chat: Array = [_guest.state.member, "[b]héllo", false]
	var ended: Array = [Instep.ENDING_CONFIRMED, 60]
	same(_heard, [["peer 1"], ["peer 2"], ["loading", true], chat, ended])
	check(Instep.EVENT_SPAWNED in kinds, "the world raised no events")


func test_a_refused_guest_hears_why_once() -> void:
	_guest.failed.connect(func(_result: int, message: String) -> void: _heard.append([message]))
	_join("shut")
	check(_table.run_until(func() -> bool: return not _heard.is_empty()), "it did not fail")
	_guest.update(0.1)
	same(_heard.size(), 1)
	check("password" in str(_heard), str(_heard))
	same(_guest.state.status, Instep.STATUS_CLOSED)


func test_a_failed_start_leaves_the_match_running() -> void:
	var running: InstepMatch = _host.current_match
	var join: Callable = func() -> int:
		return _host.run_match(InstepMatch.join(_table.config_for(3), ""))
	check(quietly(join) != Instep.OK and "invite" in Instep.last_error(), Instep.last_error())
	same(_host.current_match, running)


func test_leaving_inside_a_signal_reaches_the_host() -> void:
	_host.member_left.connect(
		func(_member: int, who: String, reason: int) -> void: _heard.append([who, reason])
	)
	_guest.room_changed.connect(_guest.leave)
	_join("open")
	check(_table.run_until(func() -> bool: return not _heard.is_empty()), "nobody left")
	same(_heard, [["peer 2", Instep.LEFT_QUIT]])
	check(_guest.current_match == null and _guest.state == null, "the node still has a match")


func test_stopping_or_freeing_the_node_releases_the_match() -> void:
	_guest.world_event.connect(func(_event: InstepEvent) -> void: _guest.stop())
	_guest.viewer = 0
	_join("open")
	var matches: Array[InstepMatch] = [_host.current_match, _guest.current_match]
	_table.run_until(func() -> bool: return _guest.state.in_room and _guest.state.seat > 0)
	for each: InstepMatch in matches:
		ok(each.room_set_ready(true))
	check(_table.run_until(matches[1].is_released), "the guest did not stop")
	_host.free()
	same(matches[0].is_released(), true)


func _join(password: String) -> void:
	var config: InstepMatchConfig = _table.config_for(2)
	config.password = password
	ok(_guest.run_match(InstepMatch.join(config, _host.current_match.invite())))

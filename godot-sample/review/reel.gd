class_name Reel
extends Node
## Steers a replay: to a tick that the player asks for, or through the highlights clip by clip.

var field: Battlefield
var playback: InstepPlayback

var _clips: Array[InstepClip] = []


func _init(battlefield: Battlefield) -> void:
	field = battlefield
	playback = field.instep.playback


func _process(delta: float) -> void:
	if _clips.is_empty() or state().seeking:
		return
	field.centre = field.centre.lerp(Instep.to_tiles(_clips[0].position), minf(delta * 4, 1))
	if state().tick >= _clips[0].to_tick:
		_clips.pop_front()
		_start_clip()


func state() -> InstepPlaybackState:
	return playback.state()


## Whether charts, moments and highlights cover the whole game yet.
func is_scouted() -> bool:
	return state().first_pass_tick >= state().last_tick


func seconds_at(tick: int) -> float:
	return tick * field.rules.info().tick_ms / 1000.0


func go_to(tick: int) -> void:
	stop_highlights()
	playback.seek(maxi(tick, 0))


## Plays from a little before a moment, looking at it.
func show_moment(moment: InstepMoment) -> void:
	go_to(moment.tick - roundi(3 / seconds_at(1)))
	playback.set_paused(false)
	if moment.position != Vector2i.ZERO:
		field.centre = Instep.to_tiles(moment.position)


func show_highlights() -> void:
	_clips = playback.highlights()
	playback.set_paused(false)
	_start_clip()


func stop_highlights() -> void:
	if _clips:
		_clips.clear()
		_start_clip()


func _start_clip() -> void:
	playback.set_speed(_clips[0].speed_percent if _clips else 100)
	# A frame may have run a few ticks past the end of the clip before.
	if _clips and absi(state().tick - _clips[0].from_tick) > 4:
		playback.seek(_clips[0].from_tick)
		field.centre = Instep.to_tiles(_clips[0].position)

class_name Settings
extends RefCounted
## What the player has chosen in the menu. Some of it is kept between runs.

const PATH := "user://settings.json"
const KEPT: Array[String] = ["player_name", "game", "listen", "server"]

var player_name := "Player"
var game := "tug"
var listen := "127.0.0.1:0"
var server := ""
var password := ""
var people := 2
var autoplay := false


func _init() -> void:
	var stored: Variant = null
	if FileAccess.file_exists(PATH):
		stored = JSON.parse_string(FileAccess.get_file_as_string(PATH))
	if stored is Dictionary:
		var values: Dictionary = stored
		for key in KEPT:
			set(key, str(values.get(key, get(key))))


func save() -> void:
	var values := {}
	for key in KEPT:
		values[key] = get(key)
	# Written beside the old file and then moved over it, so a crash or a full disk loses nothing.
	var draft := PATH + ".part"
	var text := JSON.stringify(values, "\t")
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file:
		file.store_string(text)
		file.close()
		if FileAccess.get_file_as_string(draft) == text:
			DirAccess.rename_absolute(draft, PATH)

extends SceneTree
## Prints the length of the name that the settings hold, and saves one of the length given.


func _init() -> void:
	var settings := Settings.new()
	print("name: %d" % settings.player_name.length())
	settings.player_name = "x".repeat(int(OS.get_cmdline_user_args()[0]))
	settings.save()
	quit()

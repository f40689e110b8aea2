class_name Style
extends RefCounted
## The theme of every control.


static func theme() -> Theme:
	var made := Theme.new()
	made.default_font_size = 16
	made.set_stylebox("panel", "PanelContainer", panel(14))
	for type: String in ["PopupMenu", "TooltipPanel"]:
		made.set_stylebox("panel", type, box(Palette.NIGHT, 8))
	made.set_stylebox("normal", "LineEdit", box(Palette.NIGHT, 8))
	made.set_stylebox("read_only", "LineEdit", box(Palette.NIGHT, 8))
	made.set_color("font_placeholder_color", "LineEdit", Palette.FAINT.darkened(0.2))
	made.set_color("font_uneditable_color", "LineEdit", Palette.FAINT)
	made.set_stylebox("background", "ProgressBar", box(Palette.NIGHT, 0, 3))
	made.set_stylebox("fill", "ProgressBar", box(Palette.GOOD.darkened(0.25), 0, 3))
	_paint_buttons(made, "Button", Palette.RAISED, Color("3f6db3"), Palette.TEXT)
	_paint_buttons(made, "Primary", Palette.GOLD, Palette.GOOD, Palette.NIGHT)
	made.set_type_variation("Primary", "Button")
	made.set_type_variation("Tile", "Button")
	for state in made.get_stylebox_list("Button"):
		var face: StyleBox = made.get_stylebox(state, "Button").duplicate()
		face.set_content_margin_all(3)
		made.set_stylebox(state, "Tile", face)
	for state: String in ["normal", "hover", "pressed", "hover_pressed", "disabled"]:
		made.set_stylebox(state, "CheckBox", box(Color.TRANSPARENT, 2))
	for ticked: bool in [false, true]:
		var icon := "checked" if ticked else "unchecked"
		made.set_icon(icon, "CheckBox", _tick_box(ticked))
		made.set_icon(icon + "_disabled", "CheckBox", _tick_box(ticked))
	return made


static func panel(padding: float, corner := 10) -> StyleBoxFlat:
	return box(Color(Palette.PANEL, 0.94), padding, corner)


static func box(colour: Color, padding: float, corner := 6) -> StyleBoxFlat:
	var made := StyleBoxFlat.new()
	made.bg_color = colour
	made.set_corner_radius_all(corner)
	made.set_content_margin_all(padding)
	return made


static func _paint_buttons(made: Theme, type: String, up: Color, down: Color, text: Color) -> void:
	var faces: Dictionary[String, Color] = {
		"normal": up,
		"hover": up.lightened(0.12),
		"pressed": down,
		"hover_pressed": down.lightened(0.12),
		"disabled": Color(Palette.RAISED, 0.4),
	}
	for state in faces:
		var face := box(faces[state], 7)
		face.content_margin_left = 12
		face.content_margin_right = 12
		made.set_stylebox(state, type, face)
	for state: String in ["", "hover_", "pressed_", "hover_pressed_", "focus_"]:
		made.set_color("font_%scolor" % state, type, text)
	made.set_color("font_disabled_color", type, Palette.FAINT)


static func _tick_box(ticked: bool) -> Texture2D:
	var sketch := Sketch.new()
	sketch.box(6, 6, 88, 88, Palette.GOLD if ticked else Palette.RAISED.lightened(0.15), 20)
	if ticked:
		sketch.line("M27 52 L44 69 L74 33", Palette.NIGHT, 13)
	return sketch.to_texture(20)

# gdlint: disable=max-public-methods
class_name Ui
extends RefCounted
## Short ways to make and arrange controls. None of them reads its text as markup.


static func label(text := "", colour := Palette.TEXT, font_size := 16) -> Label:
	var made := Label.new()
	made.text = text
	made.vertical_alignment = VERTICAL_ALIGNMENT_CENTER
	made.add_theme_color_override("font_color", colour)
	made.add_theme_font_size_override("font_size", font_size)
	return made


static func paragraph(text := "") -> Label:
	var made := label(text, Palette.FAINT, 14)
	made.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	return made


static func heading(text: String, buttons: Array[Control]) -> Control:
	var made := row([clipped(label(text, Palette.GOLD, 32))])
	for each in buttons:
		each.size_flags_vertical = Control.SIZE_SHRINK_CENTER
		made.add_child(each)
	return made


## It never takes the keyboard's focus, which would keep keys from the game.
static func button(text: String, on_press: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.focus_mode = Control.FOCUS_NONE
	made.pressed.connect(on_press)
	return made


static func primary(made: Button) -> Button:
	made.theme_type_variation = "Primary"
	return made


static func tab(text: String, group: ButtonGroup, chosen: bool, on_press: Callable) -> Button:
	var made := button(text, on_press)
	made.toggle_mode = true
	made.button_group = group
	made.button_pressed = chosen
	return made


static func check(text: String, on_toggle: Callable) -> CheckBox:
	var made := CheckBox.new()
	made.text = text
	made.focus_mode = Control.FOCUS_NONE
	made.toggled.connect(on_toggle)
	return made


static func choice(items: PackedStringArray, on_choose: Callable) -> OptionButton:
	var made := OptionButton.new()
	for item in items:
		made.add_item(item)
	made.focus_mode = Control.FOCUS_NONE
	made.item_selected.connect(on_choose)
	return made


static func field(placeholder: String) -> LineEdit:
	var made := LineEdit.new()
	made.placeholder_text = placeholder
	return wide(made)


## A field that keeps a text property of [param holder] current.
static func setting(holder: Object, property: String, placeholder: String) -> LineEdit:
	var made := field(placeholder)
	made.text = holder.get(property)
	made.text_changed.connect(func(text: String) -> void: holder.set(property, text))
	return made


static func picture(side: float) -> TextureRect:
	var made := TextureRect.new()
	made.custom_minimum_size = Vector2(side, side)
	made.expand_mode = TextureRect.EXPAND_IGNORE_SIZE
	made.stretch_mode = TextureRect.STRETCH_KEEP_ASPECT_CENTERED
	return made


static func row(children: Array[Control], gap := 8) -> HBoxContainer:
	return _filled(HBoxContainer.new(), children, gap)


static func column(children: Array[Control], gap := 8) -> VBoxContainer:
	return _filled(VBoxContainer.new(), children, gap)


static func grid(columns: int, gap := 8) -> GridContainer:
	var made := GridContainer.new()
	made.columns = columns
	made.add_theme_constant_override("h_separation", gap)
	made.add_theme_constant_override("v_separation", gap)
	return made


static func panel(content: Control, padding := 14.0) -> PanelContainer:
	var made := PanelContainer.new()
	made.add_theme_stylebox_override("panel", Style.panel(padding))
	made.add_child(content)
	return made


static func card(title: String, children: Array[Control]) -> PanelContainer:
	return panel(_filled(column([label(title.to_upper(), Palette.GOLD, 13)]), children, 8))


static func centred(content: Control) -> CenterContainer:
	var made := CenterContainer.new()
	made.mouse_filter = Control.MOUSE_FILTER_IGNORE
	made.add_child(content)
	return made


static func scroller(content: Control) -> ScrollContainer:
	var made := ScrollContainer.new()
	made.horizontal_scroll_mode = ScrollContainer.SCROLL_MODE_DISABLED
	made.add_child(wide(content))
	return tall(made)


static func wide(control: Control) -> Control:
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	return control


static func tall(control: Control) -> Control:
	control.size_flags_vertical = Control.SIZE_EXPAND_FILL
	return control


## Takes the width that is left, and cuts off text that is longer.
static func clipped(text: Label) -> Label:
	text.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	return wide(text)


## Holds [param control] to a corner or an edge of [param parent], however large it grows.
static func pin(parent: Control, control: Control, where: Vector2, offset := Vector2.ZERO) -> void:
	var growth := [
		Control.GROW_DIRECTION_END, Control.GROW_DIRECTION_BOTH, Control.GROW_DIRECTION_BEGIN
	]
	control.grow_horizontal = growth[roundi(where.x * 2)]
	control.grow_vertical = growth[roundi(where.y * 2)]
	var margin := (Vector2.ONE - where * 2) * 8 + offset
	for side: Side in [SIDE_LEFT, SIDE_TOP, SIDE_RIGHT, SIDE_BOTTOM]:
		control.set_anchor_and_offset(side, where[side % 2], margin[side % 2], true)
	parent.add_child(control)


## Draws a line of outlined text, centred over a point, from the _draw of [param canvas].
static func caption(canvas: Control, at: Vector2, text: String, colour: Color) -> void:
	var font := canvas.get_theme_default_font()
	at.x -= font.get_string_size(text, HORIZONTAL_ALIGNMENT_LEFT, -1, 14).x / 2
	var outline := Color(Palette.NIGHT, colour.a)
	canvas.draw_string_outline(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, 14, 5, outline)
	canvas.draw_string(font, at, text, HORIZONTAL_ALIGNMENT_LEFT, -1, 14, colour)


static func empty(container: Node) -> void:
	for child in container.get_children():
		container.remove_child(child)
		child.queue_free()


static func _filled(box: BoxContainer, children: Array[Control], gap: int) -> BoxContainer:
	box.add_theme_constant_override("separation", gap)
	box.mouse_filter = Control.MOUSE_FILTER_IGNORE
	for child in children:
		box.add_child(child)
	return box

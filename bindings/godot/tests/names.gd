extends SceneTree
## Prints every public class and member of the addon, for scripts/names.

const NODE: GDScript = preload("res://addons/instep/instep_node.gd")


func _initialize() -> void:
	for type: String in ClassDB.get_class_list():
		if type.begins_with("Instep"):
			_show(type, _members_of(type))
	var members: Array = NODE.get_script_constant_map().keys()
	members += _names(NODE.get_script_method_list() + NODE.get_script_signal_list())
	_show("InstepNode", members + _names(NODE.get_script_property_list()))
	quit()


# A property stands for its two accessors.
func _members_of(type: String) -> Array:
	var properties: Array = _names(ClassDB.class_get_property_list(type, true))
	var methods: Array = _names(ClassDB.class_get_method_list(type, true))
	for property: String in properties:
		methods.erase("get_" + property)
		methods.erase("set_" + property)
	return properties + methods + Array(ClassDB.class_get_integer_constant_list(type, true))


func _names(entries: Array) -> Array:
	return entries.map(func(entry: Dictionary) -> String: return entry["name"])


func _show(type: String, members: Array) -> void:
	print(type)
	for member: String in members:
		if member.is_valid_ascii_identifier() and not member.begins_with("_"):
			print("%s.%s" % [type, member])

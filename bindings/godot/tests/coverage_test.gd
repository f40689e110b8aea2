extends Suite
## Holds the registered classes to the header, which it reads apart from the generator.

var _header: String = FileAccess.get_file_as_string("res://data/instep.h")


func test_every_function_has_a_method() -> void:
	var bound: Dictionary[String, bool] = {}
	for type: String in _classes():
		for method: Dictionary in ClassDB.class_get_method_list(type, true):
			var method_name: String = method["name"]
			var c_name: String = {"create": "new", "release": "free"}.get(method_name, method_name)
			bound["%s_%s" % [type.to_snake_case(), c_name]] = true
			bound["instep_" + c_name] = true
	var functions: Array[RegExMatch] = _find(r"(?m)^\w[\w *]* \*?(instep_\w+)\(")
	check(functions.size() > 200, "the header was not read")
	for function: RegExMatch in functions:
		check(function.get_string(1) in bound, function.get_string(1) + " has no binding")


func test_every_field_has_a_property() -> void:
	var structs: Array[RegExMatch] = _find(r"typedef struct (\w+) \{([^}]*)\}")
	check(structs.size() > 40, "the header was not read")
	for declared: RegExMatch in structs:
		var type: String = declared.get_string(1)
		if type in ["InstepTile", "InstepMapPoint"]:
			continue
		var fields: RegEx = RegEx.create_from_string(r"(?m)^ +[^/\n]*?(\w+)(\[\w+\])?;$")
		var bookkeeping: RegEx = RegEx.create_from_string("^(size|reserved)$|_(count|length|stride)$")
		var has_arrays: bool = "*" in declared.get_string(2)
		for field: RegExMatch in fields.search_all(declared.get_string(2)):
			var field_name: String = field.get_string(1)
			var may_hide: bool = has_arrays or field_name in ["size", "reserved"]
			if not (may_hide and bookkeeping.search(field_name)):
				var getter: StringName = ClassDB.class_get_property_getter(type, field_name)
				check(not getter.is_empty(), "%s.%s has no binding" % [type, field_name])


func test_every_constant_has_its_value() -> void:
	for define: RegExMatch in _find(r"(?m)^#define INSTEP_(\w+) (.+)$"):
		var constant: String = define.get_string(1)
		check(ClassDB.class_has_integer_constant("Instep", constant), constant + " is missing")
		same(ClassDB.class_get_integer_constant("Instep", constant), int(define.get_string(2)))
	same(Instep.abi_version(), Instep.ABI_VERSION)


func test_every_match_event_has_a_signal() -> void:
	var node: String = FileAccess.get_file_as_string("res://addons/instep/instep_node.gd")
	for define: RegExMatch in _find(r"#define INSTEP_(MATCH_EVENT_\w+)"):
		check("Instep.%s:" % define.get_string(1) in node, define.get_string(1) + " has no signal")


func _find(pattern: String) -> Array[RegExMatch]:
	return RegEx.create_from_string(pattern).search_all(_header)


func _classes() -> Array[String]:
	var classes: Array[String] = []
	for type: String in ClassDB.get_class_list():
		if type.begins_with("Instep"):
			classes.append(type)
	return classes

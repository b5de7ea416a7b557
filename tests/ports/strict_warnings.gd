extends SceneTree
## Makes an error of every warning that Godot has on by default, in this copy of the project.


func _initialize() -> void:
	for property: Dictionary in ProjectSettings.get_property_list():
		var is_warning: bool = property.name.begins_with("debug/gdscript/warnings/") and property.type == TYPE_INT
		if is_warning and ProjectSettings.get_setting(property.name) == 1:
			ProjectSettings.set_setting(property.name, 2)
	quit(ProjectSettings.save())

extends "godot_test.gd"
## Plays the demo with keys, buttons and fingers, against a server of demo.toml.

var demo: Node
var client: RubbleClient
var events: Array[String] = []
var attributes: Array[Array] = []


func run() -> void:
	root.size = Vector2i(1280, 720)
	demo = load("res://main.tscn").instantiate()
	client = demo.get_node("Client")
	client.event_received.connect(func(event: Dictionary) -> void: events.append(event.type))
	client.attribute_changed.connect(
		func(holder: Variant, key: String, value: Variant) -> void: attributes.append([holder, key, value])
	)
	root.add_child(demo)
	await chooses_a_class()
	await sounds_the_horn_on_the_left()
	await walks_shoots_and_digs()
	await chats()
	await jumps_by_touch()
	await walks_without_a_presenter()
	await sees_another_come_and_go()
	await hears_of_mistakes()
	await is_known_by_its_key()


func press(key: Key, is_down: bool) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = is_down
	event.unicode = key + 32 if key >= KEY_A and key <= KEY_Z else 0
	Input.parse_input_event(event)


func strike(key: Key) -> void:
	press(key, true)
	press(key, false)


func click(button: MouseButton, is_down: bool, at: Vector2) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_down
	event.position = at
	Input.parse_input_event(event)


func touch(is_down: bool, at: Vector2) -> void:
	var event: InputEventScreenTouch = InputEventScreenTouch.new()
	event.pressed = is_down
	event.position = at
	Input.parse_input_event(event)


func region(named: String) -> Dictionary:
	for found: Dictionary in client.get_regions():
		if found.name == named:
			return found
	return {}


func new_client() -> RubbleClient:
	var other: RubbleClient = RubbleClient.new()
	other.address = client.address
	other.drawn = 0
	root.add_child(other)
	return other


func chooses_a_class() -> void:
	await until("a menu is offered", func() -> bool: return not region("choice:2").is_empty())
	expect(client.get_own_character().name == "Zoë", "its own name")
	expect(client.get_own_character().color == Color("123456"), "its team's colour")
	await until("the window has the title", func() -> bool: return root.title == "Proving Ground")
	if has_screen:
		var picture: Image = await take_picture("menu.png")
		expect(picture.get_pixelv(region("panel:sign").box.position + Vector2i(10, 10)) == Color.MAGENTA, "the panel")
	for is_down: bool in [true, false]:
		click(MOUSE_BUTTON_LEFT, is_down, region("choice:2").box.get_center())
	await until("it is a heavy", func() -> bool: return ["Zoë", "class", "heavy"] in attributes)
	await until("the display has its ammunition", func() -> bool: return "30" in region("vitals").get("text", ""))


func sounds_the_horn_on_the_left() -> void:
	var capture: AudioEffectCapture = AudioEffectCapture.new()
	capture.buffer_length = 10
	AudioServer.add_bus_effect(0, capture)
	strike(KEY_H)
	var energy: Array[Vector2] = [Vector2.ZERO]
	var is_loud: Callable = func() -> bool:
		for frame: Vector2 in capture.get_buffer(capture.get_frames_available()):
			energy[0] += frame * frame
		return energy[0].length() > 10
	await until("the horn is heard", is_loud)
	expect(energy[0].x > 2 * energy[0].y, "more on the left, not %s" % energy[0])
	AudioServer.remove_bus_effect(0, 0)


func walks_shoots_and_digs() -> void:
	var start: Dictionary = client.get_own_character()
	press(KEY_D, true)
	await until("it has walked", func() -> bool: return client.get_own_character().centre.x > start.centre.x + 40)
	press(KEY_D, false)
	var on_screen: Callable = func(at: Vector2) -> Vector2: return client.get_global_transform_with_canvas() * at
	var sky: Vector2 = on_screen.call(client.get_own_character().centre + Vector2(50, -50))
	click(MOUSE_BUTTON_LEFT, true, sky)
	await until("ammunition is spent", func() -> bool: return client.get_attribute("Zoë", "ammo") < 30)
	click(MOUSE_BUTTON_LEFT, false, sky)
	expect("fired" in events, "a fired event")
	strike(KEY_E)
	await until("the weapon changes", func() -> bool: return client.get_own_character().weapon != start.weapon)

	var spot: Rect2i = Rect2i(client.get_own_character().centre + Vector2(60, 20), Vector2i.ONE)
	expect(client.read_ground(spot)[0] & RubbleClient.Ground.TERRAIN != 0, "terrain beside it")
	click(MOUSE_BUTTON_RIGHT, true, on_screen.call(spot.position))
	await until("it is dug", func() -> bool: return client.read_ground(spot)[0] & RubbleClient.Ground.TERRAIN == 0)
	click(MOUSE_BUTTON_RIGHT, false, sky)


func chats() -> void:
	strike(KEY_ENTER)
	await until("a field has the keys", func() -> bool: return root.gui_get_focus_owner() is LineEdit)
	var field: LineEdit = root.gui_get_focus_owner()
	field.insert_text_at_caret("[b]привет[/b] ")
	strike(KEY_D)
	if has_screen:
		await take_picture("chat.png")
	strike(KEY_ENTER)
	await until("the chat is shown", func() -> bool: return "[b]привет[/b] d" in region("feed").get("text", ""))
	expect(root.gui_get_focus_owner() == null, "the field to have gone")
	strike(KEY_Y)
	await until("team chat has its prefix", func() -> bool: return field.text == "/t ")
	strike(KEY_ESCAPE)
	await until("it is closed", func() -> bool: return not field.visible)


func jumps_by_touch() -> void:
	touch(true, Vector2(root.size.x / 3.0, 10))
	touch(false, Vector2(root.size.x / 3.0, 10))
	await until("there are touch controls", func() -> bool: return not region("jump").is_empty())
	touch(true, region("jump").box.get_center())
	await until("it jumps", func() -> bool: return client.get_own_character().velocity.y < 0)
	touch(false, region("jump").box.get_center())


func walks_without_a_presenter() -> void:
	var other: RubbleClient = new_client()
	var menus: Array[String] = []
	other.menu_offered.connect(func(command: String, _title: String, _choices: Array) -> void: menus.append(command))
	other.join()
	await until("it has a menu and a character", func() -> bool: return menus == ["class"] and other.get_own_character())
	var start: float = other.get_own_character().centre.x
	other.move = -1
	other.weapon = other.get_next_weapon()
	await until("it has walked", func() -> bool: return other.get_own_character().centre.x < start - 20)
	expect(other.get_own_character().weapon == 1, "the next weapon")
	other.free()


func sees_another_come_and_go() -> void:
	var other: RubbleClient = new_client()
	other.player_name = "bob"
	other.team = client.get_own_character().team
	other.join()
	await until("bob has a class", func() -> bool: return client.get_attribute("bob", "class") == "soldier")
	expect(client.get_attribute("bob", "ammo") == null, "bob's ammunition to be his secret")
	if has_screen:
		await take_picture("match.png")
	other.free()
	await until("bob's class has gone", func() -> bool: return ["bob", "class", null] in attributes)


func is_known_by_its_key() -> void:
	var other: RubbleClient = new_client()
	other.identity = FileAccess.get_file_as_string("user://rubble/1.key").strip_edges()
	other.join()
	await until("the same key has taken its place", func() -> bool: return client.state == RubbleClient.State.FAILED)
	await until("that has the character", func() -> bool: return other.get_own_character().get("name") == "Zoë")


func hears_of_mistakes() -> void:
	expect(not client.send("two words") and "name" in client.get_last_error(), "a bad command to be refused")
	var other: RubbleClient = new_client()
	var failures: Array[String] = []
	other.failed.connect(failures.append)
	other.room = "nowhere"
	other.join()
	await until("it is refused", func() -> bool: return other.state == RubbleClient.State.FAILED)
	other.server_key = "12"
	expect(not other.join(), "a bad key to be refused")
	expect(failures.size() == 2 and "room" in failures[0] and "hexadecimal" in failures[1], str(failures))

	other.room = ""
	other.server_key = ""
	other.level_loaded.connect(other.close)
	other.join()
	await until("a listener has closed it", func() -> bool: return other.state == RubbleClient.State.CLOSED)
	expect(other.get_characters().is_empty() and other.get_own_character().is_empty(), "no lists once closed")

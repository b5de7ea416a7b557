extends "godot_test.gd"
## Plays the demo with keys and buttons, against a server of examples/flags.

var demo: Node
var client: RubbleClient
var events: Array[String] = []
var attributes: Array[Array] = []


func run() -> void:
	demo = load("res://main.tscn").instantiate()
	client = demo.get_node("Client")
	client.event_received.connect(func(event: Dictionary) -> void: events.append(event.type))
	client.attribute_changed.connect(
		func(holder: Variant, key: String, value: Variant) -> void: attributes.append([holder, key, value])
	)
	root.add_child(demo)
	await chooses_a_class()
	await walks_shoots_and_digs()
	await chats()
	await sees_another_come_and_go()
	await hears_of_mistakes()
	await is_known_by_its_key()


func press(key: Key, is_down: bool) -> void:
	var event: InputEventKey = InputEventKey.new()
	event.keycode = key
	event.physical_keycode = key
	event.pressed = is_down
	Input.parse_input_event(event)


func click(button: MouseButton, is_down: bool) -> void:
	var event: InputEventMouseButton = InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_down
	event.position = root.size / 2.0
	Input.parse_input_event(event)


func new_client() -> RubbleClient:
	var other: RubbleClient = RubbleClient.new()
	other.address = client.address
	other.drawn = 0
	root.add_child(other)
	return other


func chooses_a_class() -> void:
	await until("a menu is offered", func() -> bool: return demo.menu.get_child_count() == 4)
	expect(client.get_own_character().name == "Zoë", "its own name")
	expect(client.get_bodies().any(func(body: Dictionary) -> bool: return body.class_name == "red_flag"), "a flag")
	if has_screen:
		await take_picture("menu.png")
	demo.menu.get_child(3).pressed.emit()
	await until("it is a heavy", func() -> bool: return ["Zoë", "class", "heavy"] in attributes)
	await until("the display says so", func() -> bool: return "Class: heavy\nAmmo: 30" in demo.status.text)


func walks_shoots_and_digs() -> void:
	var start: Dictionary = client.get_own_character()
	press(KEY_D, true)
	await until("it has walked", func() -> bool: return client.get_own_character().centre.x > start.centre.x + 40)
	press(KEY_D, false)
	press(KEY_Q, true)
	press(KEY_Q, false)
	await until("the weapon changes", func() -> bool: return client.get_own_character().weapon != start.weapon)
	click(MOUSE_BUTTON_LEFT, true)
	await until("ammunition is spent", func() -> bool: return client.get_attribute("Zoë", "ammo") < 30)
	click(MOUSE_BUTTON_LEFT, false)
	expect("fired" in events, "a fired event")

	# There may be no pointer to aim with.
	demo.set_process(false)
	var spot: Rect2i = Rect2i(client.get_own_character().centre, Vector2i.ONE)
	while client.read_ground(spot)[0] & RubbleClient.Ground.TERRAIN == 0 and spot.position.y < 10_000:
		spot.position.y += 1
	expect(spot.position.y < 10_000, "terrain below it")
	client.target = spot.position
	click(MOUSE_BUTTON_RIGHT, true)
	await until("it is dug", func() -> bool: return client.read_ground(spot)[0] & RubbleClient.Ground.TERRAIN == 0)
	click(MOUSE_BUTTON_RIGHT, false)


func chats() -> void:
	demo.chat.text_submitted.emit("[b]привет[/b]")
	await until("the chat is shown", func() -> bool: return "Zoë: [b]привет[/b]" in demo.news.text)


func sees_another_come_and_go() -> void:
	var other: RubbleClient = new_client()
	other.player_name = "bob"
	other.team = client.get_own_character().team
	other.join()
	await until("bob has a class", func() -> bool: return client.get_attribute("bob", "class") == "soldier")
	expect(client.get_attribute("bob", "ammo") == null, "bob's ammunition to be his secret")
	if has_screen:
		await take_picture("flags.png")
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

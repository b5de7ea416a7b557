extends Node2D
## Plays examples/flags. To join another server: godot --path . -- HOST:PORT NAME

@onready var client: RubbleClient = $Client
@onready var camera: Camera2D = $Camera
@onready var status: Label = $Hud/Status
@onready var news: Label = $Hud/News
@onready var chat: LineEdit = $Hud/Chat
@onready var menu: VBoxContainer = $Hud/Menu

func _ready() -> void:
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	client.address = arguments[0] if arguments.size() > 0 else client.address
	client.player_name = arguments[1] if arguments.size() > 1 else client.player_name
	client.join()

func _process(_delta: float) -> void:
	client.move = _held(KEY_D) - _held(KEY_A)
	client.climb = _held(KEY_S) - _held(KEY_W)
	client.jump = _held(KEY_SPACE) == 1
	client.target = client.get_local_mouse_position()

func _unhandled_input(event: InputEvent) -> void:
	var button: InputEventMouseButton = event as InputEventMouseButton
	var key: InputEventKey = event as InputEventKey
	if button and button.button_index == MOUSE_BUTTON_LEFT:
		client.fire = button.pressed
	elif button and button.button_index == MOUSE_BUTTON_RIGHT:
		client.carve = button.pressed
	elif key and key.pressed and key.physical_keycode == KEY_ENTER:
		chat.grab_focus()
	elif key and key.pressed and key.physical_keycode == KEY_Q:
		client.weapon = client.get_next_weapon()

func _held(key: Key) -> int:
	return int(Input.is_physical_key_pressed(key) and not chat.has_focus())

func _on_level_loaded() -> void:
	var bounds: Rect2i = client.get_match().bounds
	camera.limit_left = bounds.position.x
	camera.limit_right = bounds.end.x
	camera.limit_bottom = bounds.end.y

func _on_polled() -> void:
	var me: Dictionary = client.get_own_character()
	status.text = RubbleClient.State.find_key(client.state).capitalize()
	if me.is_empty() or client.state != RubbleClient.State.PLAYING:
		return
	camera.position = me.centre
	client.aim_degrees = roundf(rad_to_deg(me.centre.angle_to_point(client.target)))
	status.text = "Captures " + " : ".join(Array(client.get_team_scores()).map(str))
	status.text += "\n%s (Q to change)" % client.get_weapons()[me.weapon].name.capitalize()
	var items: Array[Dictionary] = client.get_attributes()
	items.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.display_order < b.display_order)
	for item: Dictionary in items:
		if item.player == me.name and item.display_order > 0:
			status.text += "\n%s: %s" % [item.label, str(item.value).trim_suffix(".0")]

func _on_event_received(event: Dictionary) -> void:
	match event.type:
		"message": _add_news(event.text)
		"chat": _add_news("%s: %s" % [event.player, event.text])
		"round_ended": _add_news("%s wins" % event.text if event.text else "A draw")

func _add_news(line: String) -> void:
	news.text = "\n".join((news.text + "\n" + line).split("\n", false).slice(-5))

func _on_menu_offered(command: String, title: String, choices: PackedStringArray) -> void:
	for old: Node in menu.get_children():
		old.queue_free()
	for index: int in range(-1, choices.size()) if choices else []:
		var button: Button = Button.new()
		button.text = title if index < 0 else choices[index]
		button.disabled = index < 0
		button.pressed.connect(client.send.bind(command, {"choice": button.text}))
		button.pressed.connect(_on_menu_offered.bind("", "", []))
		menu.add_child(button)

func _on_text_submitted(text: String) -> void:
	if text and not client.send("say", {"text": text}):
		_add_news(client.get_last_error())
	chat.clear()
	chat.release_focus()

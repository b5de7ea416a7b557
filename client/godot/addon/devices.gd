extends Node
## Reports keys, the mouse, fingers and gamepads to the presenter, and holds the field in which chat is typed.

const Kind := RubbleClient.DeviceEventKind

## The web's names for keys. Those of letters, digits and the rest follow from Godot's own.
const KEY_CODES: Dictionary[Key, String] = {
	KEY_UP: "ArrowUp",
	KEY_DOWN: "ArrowDown",
	KEY_LEFT: "ArrowLeft",
	KEY_RIGHT: "ArrowRight",
	KEY_SHIFT: "ShiftLeft",
	KEY_CTRL: "ControlLeft",
	KEY_ALT: "AltLeft",
	KEY_APOSTROPHE: "Quote",
	KEY_QUOTELEFT: "Backquote",
	KEY_BACKSLASH: "Backslash",
	KEY_KP_ENTER: "NumpadEnter",
	KEY_KP_ADD: "NumpadAdd",
	KEY_KP_SUBTRACT: "NumpadSubtract",
}
const MOUSE_BUTTONS: Array[MouseButton] = [MOUSE_BUTTON_LEFT, MOUSE_BUTTON_MIDDLE, MOUSE_BUTTON_RIGHT]
const WHEEL_CLICKS: Dictionary[MouseButton, int] = {MOUSE_BUTTON_WHEEL_UP: 1, MOUSE_BUTTON_WHEEL_DOWN: -1}
## By RubbleGamepad's bits.
const PAD_BUTTONS: Dictionary[int, JoyButton] = {
	0: JOY_BUTTON_A,
	1: JOY_BUTTON_B,
	2: JOY_BUTTON_X,
	3: JOY_BUTTON_Y,
	4: JOY_BUTTON_LEFT_SHOULDER,
	5: JOY_BUTTON_RIGHT_SHOULDER,
	8: JOY_BUTTON_BACK,
	9: JOY_BUTTON_START,
	10: JOY_BUTTON_LEFT_STICK,
	11: JOY_BUTTON_RIGHT_STICK,
	12: JOY_BUTTON_DPAD_UP,
	13: JOY_BUTTON_DPAD_DOWN,
	14: JOY_BUTTON_DPAD_LEFT,
	15: JOY_BUTTON_DPAD_RIGHT,
}
const PAD_TRIGGERS: Dictionary[int, JoyAxis] = {6: JOY_AXIS_TRIGGER_LEFT, 7: JOY_AXIS_TRIGGER_RIGHT}

var _client: RubbleClient
## Godot's own field brings input methods, the clipboard and a phone's keyboard.
var _field: LineEdit = LineEdit.new()
var _is_field_new: bool = false


func _init(client: RubbleClient) -> void:
	_client = client
	_field.hide()
	_field.flat = true
	_field.add_theme_stylebox_override("focus", StyleBoxEmpty.new())
	_field.keep_editing_on_text_submit = true
	_field.text_changed.connect(func(text: String) -> void: _put({"kind": Kind.DRAFT, "text": text}))
	_field.gui_input.connect(_on_field_input)
	add_child(_field)
	Input.joy_connection_changed.connect(_on_joy_connection_changed)


func _notification(what: int) -> void:
	if what == NOTIFICATION_WM_WINDOW_FOCUS_OUT:
		_put({"kind": Kind.FOCUS_LOST})


# The game's own controls get a press first. They never hide a release, which would leave something held.
func _input(event: InputEvent) -> void:
	if _is_release(event):
		_put(_described(event))


func _unhandled_input(event: InputEvent) -> void:
	if not _is_release(event) and _put(_described(event)):
		get_viewport().set_input_as_handled()


func follow(presentation: Dictionary) -> void:
	_show_field(presentation.get("typing", false))
	if _field.visible:
		_field.position = presentation.chat_box.position
		_field.size = presentation.chat_box.size
		# Team chat begins with a prefix.
		if _is_field_new and _field.text.is_empty():
			_field.insert_text_at_caret(presentation.draft)
		_is_field_new = false
	var is_over_button: bool = presentation.get("over_button", false)
	Input.set_default_cursor_shape(Input.CURSOR_POINTING_HAND if is_over_button else Input.CURSOR_ARROW)


## In the device's pixels.
func keyboard_height() -> int:
	var has_keyboard: bool = DisplayServer.has_feature(DisplayServer.FEATURE_VIRTUAL_KEYBOARD)
	return DisplayServer.virtual_keyboard_get_height() if has_keyboard else 0


func report_key_labels() -> void:
	if DisplayServer.get_name() == "headless":
		return
	for letter: int in range(KEY_A, KEY_Z + 1):
		var key: Key = letter as Key
		var label: String = OS.get_keycode_string(DisplayServer.keyboard_get_label_from_physical(key))
		_put({"kind": Kind.KEY_LABEL, "key": _code_of(key), "text": label})


func report_gamepads() -> void:
	for pad: int in Input.get_connected_joypads():
		var held: int = 0
		for bit: int in PAD_BUTTONS:
			held |= int(Input.is_joy_button_pressed(pad, PAD_BUTTONS[bit])) << bit
		for bit: int in PAD_TRIGGERS:
			held |= int(Input.get_joy_axis(pad, PAD_TRIGGERS[bit]) > 0.5) << bit
		_client.set_gamepad(
			{
				"id": pad,
				"left": Vector2(Input.get_joy_axis(pad, JOY_AXIS_LEFT_X), Input.get_joy_axis(pad, JOY_AXIS_LEFT_Y)),
				"right": Vector2(Input.get_joy_axis(pad, JOY_AXIS_RIGHT_X), Input.get_joy_axis(pad, JOY_AXIS_RIGHT_Y)),
				"buttons": held,
				"standard": Input.is_joy_known(pad),
			}
		)


func _on_joy_connection_changed(pad: int, _is_connected: bool) -> void:
	_client.set_gamepad({"id": pad})


func _on_field_input(event: InputEvent) -> void:
	var key: InputEventKey = event as InputEventKey
	if key == null or not key.pressed or _field.has_ime_text():
		return
	if key.keycode in [KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE, KEY_TAB]:
		_field.accept_event()
		# The field tells of changes only at the end of a frame.
		_put({"kind": Kind.DRAFT, "text": _field.text})
		_put(_described(key))


func _show_field(is_typing: bool) -> void:
	if is_typing != _field.visible:
		_field.visible = is_typing
		_field.text = ""
		_is_field_new = true
	if is_typing and not _field.has_focus():
		_field.grab_focus()


## Returns whether the presenter used it.
func _put(event: Dictionary) -> bool:
	var answer: int = _client.put_device_event(event) if event and _client.is_presented else -1
	if answer >= 0:
		_show_field(answer & RubbleClient.Answer.TYPING != 0)
	return answer > 0 and answer & RubbleClient.Answer.USED != 0


func _is_release(event: InputEvent) -> bool:
	return not event.is_pressed() and not (event is InputEventMouseMotion or event is InputEventScreenDrag)


## As a RubbleDeviceEvent, or else empty.
func _described(event: InputEvent) -> Dictionary:
	var is_down: bool = event.is_pressed()
	if event.device == InputEvent.DEVICE_ID_EMULATION:
		return {}
	if event is InputEventKey:
		var key: InputEventKey = event
		if key.echo and key.keycode in [KEY_ENTER, KEY_KP_ENTER, KEY_ESCAPE]:
			return {}
		return {"kind": Kind.KEY_DOWN if is_down else Kind.KEY_UP, "key": _code_of(key.physical_keycode)}
	if event is InputEventMouseMotion:
		return {"kind": Kind.MOUSE_MOVE, "at": event.position}
	if event is InputEventMouseButton and event.button_index in MOUSE_BUTTONS:
		var button: int = MOUSE_BUTTONS.find(event.button_index)
		return {"kind": Kind.MOUSE_DOWN if is_down else Kind.MOUSE_UP, "at": event.position, "id": button}
	if event is InputEventMouseButton and is_down and event.button_index in WHEEL_CLICKS:
		var clicks: float = WHEEL_CLICKS[event.button_index] * (event.factor if event.factor else 1.0)
		return {"kind": Kind.WHEEL, "at": event.position, "amount": clicks}
	if event is InputEventScreenDrag:
		return {"kind": Kind.TOUCH_MOVE, "at": event.position, "id": event.index}
	if event is InputEventScreenTouch:
		var kind: Kind = Kind.TOUCH_DOWN if is_down else Kind.TOUCH_CANCEL if event.canceled else Kind.TOUCH_UP
		return {"kind": kind, "at": event.position, "id": event.index}
	return {}


func _code_of(key: Key) -> String:
	var word: String = OS.get_keycode_string(key)
	if key >= KEY_A and key <= KEY_Z:
		return "Key" + word
	return "Digit" + word if key >= KEY_0 and key <= KEY_9 else KEY_CODES.get(key, word)

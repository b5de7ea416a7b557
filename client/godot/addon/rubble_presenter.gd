class_name RubblePresenter
extends CanvasLayer
## Gives a [RubbleClient] the controls, camera, sounds and display that its game has on every other screen.
##
## The client library decides all of them. This node reports what the devices do, measures text, draws the
## shapes that it is given, and starts the sounds.

## For one of [member buttons].
signal button_pressed(button: String)

const Devices := preload("devices.gd")
const Display := preload("display.gd")
const Speaker := preload("speaker.gd")

## By default, its parent.
@export var client: RubbleClient
## Your own, for the menu, such as "Leave".
@export var buttons: PackedStringArray = []
## By default, a bold one of the system's.
@export var font: Font
## Begin without sound. It follows the player's choice, so that you can remember that.
@export var muted: bool = false
@export var bus: StringName = &"Master"

## The fields of RubblePresentation, as of this frame. It is empty until there is a match.
var presentation: Dictionary = {}

var _devices: Devices
var _display: Display
var _speaker: Speaker
var _reported: Dictionary = {}


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	client = client if client != null else get_parent() as RubbleClient
	if client == null:
		push_error("a RubblePresenter needs a RubbleClient, as its parent or its `client`")
		return
	_display = Display.new(client, font)
	_speaker = Speaker.new(client, bus)
	_devices = Devices.new(client)
	for part: Node in [_display, _speaker, _devices]:
		add_child(part, false, Node.INTERNAL_MODE_FRONT)
	client.polled.connect(_present)
	client.state_changed.connect(_on_state_changed)


func _on_state_changed(state: RubbleClient.State) -> void:
	if state == RubbleClient.State.CLOSED:
		_reported = {}
		presentation = {}
		_display.show_shapes([])
		_devices.follow(presentation)


func _present() -> void:
	_report_viewport()
	_devices.report_gamepads()
	presentation = client.present()
	_devices.follow(presentation)
	if presentation.is_empty():
		return
	muted = presentation.muted
	var view: Transform2D = Transform2D(0, -presentation.corner).scaled(Vector2.ONE * presentation.zoom)
	get_viewport().canvas_transform = view * client.global_transform.affine_inverse()
	_display.measure()
	_display.show_shapes(client.get_shapes())
	_speaker.play(client.get_sounds(), muted)
	if presentation.pressed:
		button_pressed.emit(presentation.pressed)


func _report_viewport() -> void:
	var size: Vector2 = get_viewport().get_visible_rect().size
	var density: float = get_viewport().get_final_transform().get_scale().x
	var viewport: Dictionary = {
		"width": size.x,
		"height": size.y,
		"density": density,
		"inset_bottom": _devices.keyboard_height() / density,
		"touch": OS.has_feature("mobile"),
		"text_field": true,
		"muted": muted,
		"buttons": "\n".join(buttons),
	}
	if viewport != _reported and client.set_viewport(viewport):
		if _reported.is_empty():
			_devices.report_key_labels()
		_reported = viewport
		client.is_presented = true

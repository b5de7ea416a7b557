class_name RubbleClient
extends "enums.gd"
## Joins a Rubble match or plays a recording, and draws it in this node's own coordinates.
##
## Lists such as [code]get_characters()[/code] hold dictionaries whose keys are the fields in
## rubble_client.h. A call that fails gives false or nothing, and [code]get_last_error()[/code] says why.
## Add a [RubblePresenter] for the game's own controls, camera, sounds and display.

signal state_changed(state: State)
## It could not start, or was refused, kicked or cut off.
signal failed(message: String)
## There is a new level, or it has new pictures.
signal level_loaded
signal event_received(event: Dictionary)
## Answer with [code]send(command, {"choice": choice})[/code]. No choices closes the menu.
signal menu_offered(command: String, title: String, choices: PackedStringArray)
## The holder is a player's name or an entity's id. A value of null has gone.
signal attribute_changed(holder: Variant, key: String, value: Variant)
## For what the rules publish. A value of null has gone.
signal value_changed(key: String, value: Variant)
## The lists are up to date and have yet to be drawn, so this is the time to move a camera.
signal polled

## The parts of the picture.
enum Part { LEVEL = 1, ZONES = 2, JOINTS = 4, BODIES = 8, DEBRIS = 16, CHARACTERS = 32, EFFECTS = 64 }

const Picture := preload("picture.gd")

## HOST:PORT.
@export var address: String = "localhost:7777"
@export var player_name: String = ""
@export var room: String = ""
@export var password: String = ""
@export var token: String = ""
## 64 hexadecimal digits, to pin the server.
@export var server_key: String = ""
## Where the keys are kept by which servers know this player again.
@export var identity_folder: String = "user://rubble"
## A secret key of 64 hexadecimal digits, in place of a kept one.
@export var identity: String = ""
## A simulated network, such as "rtt=150,loss=5".
@export var link: String = ""
@export var spectate: bool = false
## With 0 the server chooses.
@export var team: int = 0
@export var timeout_s: float = 10.0
## Leave out the parts that you draw yourself.
@export_flags("Level", "Zones", "Joints", "Bodies", "Debris", "Characters", "Effects") var drawn: int = 127

## Negative walks left, and positive right. This and the other controls hold until they are changed.
var move: int = 0
## Negative is up. Positive is down, and drops through a platform.
var climb: int = 0
var jump: bool = false
var fire: bool = false
## At [member target].
var carve: bool = false
## A place in [code]get_weapons()[/code].
var weapon: int = 0
var aim_degrees: float = 0.0
## The pointer, which the rules may read at any time.
var target: Vector2 = Vector2.ZERO

## Only read it.
var state: State = State.CLOSED
## A [RubblePresenter] has taken over until this is closed, so the controls above do nothing.
var is_presented: bool = false

var _is_live: bool = false
var _generation: int = 0
var _picture: Picture = null
## By [holder, key]. The holder of a published value is null.
var _known: Dictionary[Array, Variant] = {}
var _listed: Array[Dictionary] = []


func _init() -> void:
	# The server drops a client that is silent, so it polls in a paused game too.
	process_mode = Node.PROCESS_MODE_ALWAYS
	texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST


func _notification(what: int) -> void:
	# Unlike _process() and _draw(), this still runs in a script that extends this one and has its own.
	match what:
		NOTIFICATION_READY:
			set_process(true)
		NOTIFICATION_PROCESS:
			_advance()
		NOTIFICATION_DRAW:
			if _picture != null:
				_picture.draw()


## Starts to connect, and does not wait.
func join() -> bool:
	close()
	_is_live = true
	var options: Dictionary = {
		"address": address,
		"name": player_name,
		"room": room,
		"password": password,
		"token": token,
		"link": link,
		"spectate": spectate,
		"team": team,
		"timeout_s": timeout_s,
		"identity": identity,
		"identity_folder": ProjectSettings.globalize_path(identity_folder),
	}
	if server_key:
		options.server_key = server_key
	return _start(_connect(options))


## Plays a .rubble file from any path that Godot can read.
func open_recording(path: String) -> bool:
	close()
	_is_live = false
	var contents: PackedByteArray = FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		_fail("%s: %s" % [path, error_string(FileAccess.get_open_error())])
		return false
	return _start(_open_recording_bytes(contents))


## Says goodbye, and does not wait. Freeing the node does the same.
func close() -> void:
	_close()
	is_presented = false
	_generation = 0
	_picture = null
	_known = {}
	_listed = []
	queue_redraw()
	_enter(State.CLOSED)


## Calls the rules' on_command. Chat is [code]send("say", {"text": "hello"})[/code].
func send(command: String, args: Dictionary = {}) -> bool:
	return _send(command, JSON.stringify(args))


## For a recording, as is [code]set_speed()[/code].
func seek(tick: int) -> bool:
	if not _seek(tick):
		return false
	_take_news()
	return true


## One's own character, or an empty dictionary.
func get_own_character() -> Dictionary:
	var slot: int = get_status().get("slot", -1)
	for character: Dictionary in get_characters():
		if slot >= 0 and character.slot == slot:
			return character
	return {}


## The weapon after the one in hand, among those that one's character may choose.
func get_next_weapon() -> int:
	var own: Dictionary = get_own_character()
	var count: int = get_weapons().size()
	for step: int in range(1, count + 1) if own else []:
		var next: int = (own.weapon + step) % count
		if own.weapons & (1 << next) != 0:
			return next
	return weapon


## The holder is a player's name or an entity's id.
func get_attribute(holder: Variant, key: String, default: Variant = null) -> Variant:
	return _known.get([holder, key], default)


## What the rules have published.
func get_value(key: String, default: Variant = null) -> Variant:
	return _known.get([null, key], default)


## The part of the level that the viewport shows.
func get_area_in_view() -> Rect2:
	return get_global_transform_with_canvas().affine_inverse() * get_viewport_rect()


func _start(is_open: bool) -> bool:
	if is_open:
		_enter(State.CONNECTING if _is_live else State.LOADING)
	else:
		_fail(get_last_error())
	return is_open


func _fail(message: String) -> void:
	_enter(State.FAILED)
	failed.emit(message)


func _enter(next: State) -> void:
	if next != state:
		state = next
		state_changed.emit(state)


func _advance() -> void:
	if state == State.CLOSED or state == State.FAILED:
		return
	if _is_live and not is_presented:
		_send_controls()
	if _poll() < 0:
		_fail(get_last_error())
	else:
		_take_news()


func _send_controls() -> void:
	var focus: Vector2 = get_area_in_view().get_center()
	_set_focus(focus.x, focus.y)
	var input: Dictionary = {
		"move": move,
		"jump": jump,
		"fire": fire,
		"carve": carve,
		"weapon": weapon,
		"aim_degrees": aim_degrees,
		"target": target,
		"climb": climb,
	}
	if not _set_input(input):
		push_error(get_last_error())


# Whoever hears a signal may close this client, or join anew. What is left of the old match is then dropped.
func _take_news() -> void:
	var status: Dictionary = get_status()
	var events: Array[Dictionary] = get_events()
	var news: Array[Callable] = []
	if status.generation != _generation:
		_generation = status.generation
		_picture = Picture.new(self)
		news.append(level_loaded.emit)
	if _picture != null:
		_picture.observe(events)
		queue_redraw()
	news.append_array(_changed_values())
	for event: Dictionary in events:
		news.append(_announce.bind(event))
	news.append(_fail.bind(status.message) if status.state == State.FAILED else _enter.bind(status.state))
	news.append(polled.emit)
	var known: Dictionary = _known
	for tell: Callable in news:
		if is_same(known, _known):
			tell.call()


func _announce(event: Dictionary) -> void:
	event_received.emit(event)
	if event.type == "menu" and _is_live and event.player == get_status().get("name"):
		var menu: Dictionary = JSON.parse_string(event.text)
		menu_offered.emit(event.by, menu.get("title", ""), PackedStringArray(menu.get("choices", [])))


func _changed_values() -> Array[Callable]:
	var listed: Array[Dictionary] = get_values()
	listed.append_array(get_attributes())
	var news: Array[Callable] = []
	if listed == _listed:
		return news
	var before: Dictionary[Array, Variant] = _known
	_listed = listed
	_known = {}
	for item: Dictionary in listed:
		var holder: Variant = item.player if item.player else item.body
		_known[[holder if holder else null, item.key]] = item.value
	for place: Array in before.merged(_known):
		var value: Variant = _known.get(place)
		if is_same(value, before.get(place)):
			continue
		if place[0] == null:
			news.append(value_changed.emit.bind(place[1], value))
		else:
			news.append(attribute_changed.emit.bind(place[0], place[1], value))
	return news

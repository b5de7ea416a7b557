extends RefCounted
## Draws one level, and all that is in it, on its client.

const Art := preload("art.gd")
const Effects := preload("effects.gd")
const Scenery := preload("scenery.gd")
const StandIns := preload("stand_ins.gd")

const WOOD := Color("c98f4e")
const ENEMY := Color("b8405e")

var _client: RubbleClient
var _art: Art
var _scenery: Scenery
var _stand_ins: StandIns
var _effects: Effects = Effects.new()
## By id and revision.
var _pieces: Dictionary[Array, Texture2D] = {}


func _init(client: RubbleClient) -> void:
	_client = client
	_art = Art.new(client)
	_scenery = Scenery.new(client, _art)
	_stand_ins = StandIns.new(client)


## Call it after every poll, drawn or not.
func observe(events: Array[Dictionary]) -> void:
	for area: Rect2i in _client.get_changes():
		_scenery.repaint(area)
	_effects.observe(_client, events)


func draw() -> void:
	var view: Rect2 = _client.get_area_in_view()
	var characters: Array[Dictionary] = _client.get_characters()
	var bodies: Array[Dictionary] = _client.get_bodies()
	if _draws(RubbleClient.Part.LEVEL):
		_scenery.draw(view)
	if _draws(RubbleClient.Part.ZONES):
		_stand_ins.draw_ladders()
	if _draws(RubbleClient.Part.JOINTS):
		_stand_ins.draw_joints(characters)
	if _draws(RubbleClient.Part.BODIES):
		_draw_bodies(bodies)
	if _draws(RubbleClient.Part.DEBRIS):
		_art.draw(_client.get_debris_meshes())
	if _draws(RubbleClient.Part.CHARACTERS):
		_art.draw(_client.get_sprite_meshes())
		_stand_ins.draw_characters(characters)
		_stand_ins.draw_shots()
	if _draws(RubbleClient.Part.BODIES):
		_draw_front_bodies(bodies)
	if _draws(RubbleClient.Part.ZONES):
		_stand_ins.draw_water()
	if _draws(RubbleClient.Part.LEVEL):
		_scenery.draw_foreground(view)
	if _draws(RubbleClient.Part.EFFECTS):
		_effects.draw(_client)


func _draws(part: RubbleClient.Part) -> bool:
	return _client.drawn & part != 0


func _draw_front_bodies(bodies: Array[Dictionary]) -> void:
	for body: Dictionary in bodies:
		if body.front:
			_client.draw_set_transform(body.origin, deg_to_rad(body.angle_degrees))
			_art.draw(_client.get_body_meshes(body.id))
	_client.draw_set_transform(Vector2.ZERO)


func _draw_bodies(bodies: Array[Dictionary]) -> void:
	var painted: Dictionary[Array, Texture2D] = _pieces
	_pieces = {}
	for body: Dictionary in bodies:
		if body.front:
			continue
		_client.draw_set_transform(body.origin, deg_to_rad(body.angle_degrees))
		if body.kind != RubbleClient.BodyKind.PIECE:
			_art.draw(_client.get_body_meshes(body.id), ENEMY if body.kind == RubbleClient.BodyKind.ENEMY else WOOD)
			continue
		var key: Array = [body.id, body.revision, body.bounds]
		_pieces[key] = painted[key] if key in painted else Art.texture_of(_client.paint(body.id, body.bounds))
		if _pieces[key] != null:
			_client.draw_texture(_pieces[key], body.bounds.position)
	_client.draw_set_transform(Vector2.ZERO)

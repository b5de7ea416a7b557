extends RefCounted
## A level's layers. Those behind what moves and without parallax are painted in patches, as these come into view or change.

const Art := preload("art.gd")

const PATCH_PX: int = 128
## How far a crater's scorched rim reaches.
const RIM_PX: int = 6
## At most 128 MB.
const MAX_PATCHES: int = 2048
## An animated patch is painted again this often.
const ANIMATION_TICKS: float = 4.0
const SKY := Color("8ec5ea")

var _client: RubbleCore
var _art: Art
var _level: Dictionary
var _layers: Array[Dictionary]
## Each is {texture, animated, time_ticks}.
var _patches: Dictionary[Vector2i, Dictionary] = {}


func _init(client: RubbleCore, art: Art) -> void:
	_client = client
	_art = art
	_level = client.get_match()
	_layers = client.get_layers()


func repaint(area: Rect2i) -> void:
	var cells: Rect2i = _cells_under(area.grow(RIM_PX))
	for cell: Vector2i in _patches.keys():
		if cells.has_point(cell):
			_patches.erase(cell)


func draw(view: Rect2) -> void:
	_client.draw_rect(view, SKY.blend(_level.background))
	var is_ground_drawn: bool = false
	for index: int in _layers.size():
		var layer: Dictionary = _layers[index]
		if not layer.visible or layer.foreground:
			continue
		if layer.parallax != Vector2.ONE:
			_draw_layer(index, view)
		elif index == _last_layer_without_parallax():
			_draw_ground(view)
			is_ground_drawn = true
	if not is_ground_drawn:
		_draw_ground(view)


func draw_foreground(view: Rect2) -> void:
	for index: int in _layers.size():
		if _layers[index].visible and _layers[index].foreground:
			_draw_layer(index, view)


func _draw_layer(index: int, view: Rect2) -> void:
	var parallax: Vector2 = _layers[index].parallax
	var shift: Vector2 = (Vector2.ONE - parallax) * (view.get_center() - _level.parallax_origin)
	_client.draw_set_transform(shift)
	_art.draw(_client.get_layer_meshes(index, Rect2i(Rect2(view.position - shift, view.size).grow(2))))
	_client.draw_set_transform(Vector2.ZERO)


func _last_layer_without_parallax() -> int:
	return _layers.rfind_custom(
		func(layer: Dictionary) -> bool: return layer.visible and not layer.foreground and layer.parallax == Vector2.ONE
	)


func _cells_under(area: Rect2) -> Rect2i:
	var first: Vector2i = (area.position / PATCH_PX).floor()
	return Rect2i(first, Vector2i((area.end / PATCH_PX).ceil()) - first)


func _draw_ground(view: Rect2) -> void:
	var cells: Rect2i = _cells_under(view.intersection(_level.bounds.grow(PATCH_PX)))
	var time_ticks: float = _client.get_status().time_ticks
	if _patches.size() > maxi(MAX_PATCHES, 2 * cells.get_area()):
		_patches.clear()
	for row: int in range(cells.position.y, cells.end.y):
		for column: int in range(cells.position.x, cells.end.x):
			var cell: Vector2i = Vector2i(column, row)
			var patch: Dictionary = _patches.get(cell, {})
			if patch.is_empty() or (patch.animated and absf(time_ticks - patch.time_ticks) >= ANIMATION_TICKS):
				var painted: Dictionary = _client.paint(0, Rect2i(cell * PATCH_PX, Vector2i.ONE * PATCH_PX))
				patch = {
					"texture": Art.texture_of(painted),
					"animated": painted.get("animated", false),
					"time_ticks": time_ticks,
				}
				_patches[cell] = patch
			if patch.texture != null:
				_client.draw_texture(patch.texture, cell * PATCH_PX)

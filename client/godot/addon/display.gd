extends Node2D
## Measures text for the presenter, and draws the boxes, text and pictures that it lays out.

const Art := preload("art.gd")

const MEASURED_SIZE: int = 100
const CAPITAL_HEIGHT: float = 0.73
const LEFT := HORIZONTAL_ALIGNMENT_LEFT

var _client: RubbleClient
var _font: Font
var _shapes: Array[Dictionary] = []
var _box: StyleBoxFlat = StyleBoxFlat.new()
## By picture, and whether it is smooth.
var _textures: Dictionary[Array, CanvasTexture] = {}


func _init(client: RubbleClient, font: Font) -> void:
	_client = client
	_font = font if font != null else _system_font()
	client.level_loaded.connect(func() -> void: _textures.clear())


func _draw() -> void:
	for shape: Dictionary in _shapes:
		var box: Rect2 = Rect2(shape.corner, shape.size)
		match shape.kind:
			RubbleClient.ShapeKind.BOX:
				_draw_box(shape, box)
			RubbleClient.ShapeKind.TEXT:
				_draw_text(shape, box)
			RubbleClient.ShapeKind.PICTURE:
				draw_texture_rect_region(_texture_of(shape), box, shape.source, shape.color)


func measure() -> void:
	for item: Dictionary in _client.get_unmeasured():
		_client.set_text_width(item.text, _width_of(item.text, MEASURED_SIZE) / MEASURED_SIZE)


func show_shapes(shapes: Array[Dictionary]) -> void:
	_shapes = shapes
	queue_redraw()


static func _system_font() -> Font:
	var font: SystemFont = SystemFont.new()
	font.font_names = ["sans-serif"]
	font.font_weight = 700
	return font


func _width_of(text: String, size: int) -> float:
	return _font.get_string_size(text, LEFT, -1, size).x


func _draw_box(shape: Dictionary, box: Rect2) -> void:
	_box.set_corner_radius_all(roundi(shape.radius))
	_box.set_border_width_all(0)
	_box.bg_color = shape.color
	_box.draw_center = true
	draw_style_box(_box, box)
	if shape.rim.a > 0:
		_box.set_border_width_all(roundi(shape.rim_width))
		_box.border_color = shape.rim
		_box.draw_center = false
		draw_style_box(_box, box)


# Godot's sizes are whole, so text is drawn at the nearest, and squeezed if that is too wide.
func _draw_text(shape: Dictionary, box: Rect2) -> void:
	var size: int = maxi(1, roundi(shape.text_size))
	var width: float = _width_of(shape.text, size)
	var squeeze: float = minf(1, (box.size.x + 1) / maxf(1, width))
	var start: Vector2 = box.get_center() + Vector2(-width * squeeze, size * CAPITAL_HEIGHT) / 2
	draw_set_transform(start.round(), 0, Vector2(squeeze, 1))
	if shape.rim.a > 0:
		draw_string_outline(_font, Vector2.ZERO, shape.text, LEFT, -1, size, roundi(4 * shape.rim_width), shape.rim)
	draw_string(_font, Vector2.ZERO, shape.text, LEFT, -1, size, shape.color)
	draw_set_transform(Vector2.ZERO)


func _texture_of(shape: Dictionary) -> CanvasTexture:
	var key: Array = [shape.picture, shape.smooth]
	if key not in _textures:
		_textures[key] = CanvasTexture.new()
		_textures[key].diffuse_texture = Art.texture_of(_client.get_picture(shape.picture))
		_textures[key].texture_filter = TEXTURE_FILTER_LINEAR if shape.smooth else TEXTURE_FILTER_NEAREST
	return _textures[key]

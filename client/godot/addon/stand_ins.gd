extends RefCounted
## Plain shapes for what a game has no art for.

const OUTLINE := Color("1b1e2e")
const ROPE := Color("d9b26f")
const METAL := Color("aeb8cb")
const LADDER := Color("b9814a")
const WATER := Color("2278c888")
const HEALTH := Color("6fdc5a")
const RUNG_GAP_PX: int = 8
const ROPE_STRANDS: int = 16
const LEFT := HORIZONTAL_ALIGNMENT_LEFT
const NAME_SIZE: int = 28
## Names are drawn large and shrunk, so that they stay sharp when the camera is near.
const NAME_SCALE: float = 0.25

var _client: RubbleClient
var _weapons: Array[Dictionary]
var _rungs: PackedVector2Array = []
var _pools: Array[PackedVector2Array] = []


func _init(client: RubbleClient) -> void:
	_client = client
	_weapons = client.get_weapons()
	for zone: Dictionary in client.get_zones():
		if zone.drawn and zone.climb:
			_rungs.append_array(_ladder_in(_box_around(zone.outline)))
		if zone.drawn and zone.buoyancy > 0 and not Geometry2D.triangulate_polygon(zone.outline).is_empty():
			_pools.append(zone.outline)


func draw_ladders() -> void:
	var rungs: PackedVector2Array = _rungs.duplicate()
	for zone: Dictionary in _client.get_added_zones():
		if zone.drawn and zone.climb:
			rungs.append_array(_ladder_in(Rect2(zone.corner, zone.size)))
	if not rungs.is_empty():
		_client.draw_multiline(rungs, LADDER, 2)


func draw_water() -> void:
	for outline: PackedVector2Array in _pools:
		_client.draw_colored_polygon(outline, WATER)
	for zone: Dictionary in _client.get_added_zones():
		if zone.drawn and zone.buoyancy > 0:
			_client.draw_rect(Rect2(zone.corner, zone.size), WATER)


func draw_joints(characters: Array[Dictionary]) -> void:
	for joint: Dictionary in _client.get_joints():
		if joint.kind == RubbleClient.JointKind.ROPE:
			_draw_rope(joint.a, joint.b, joint.length)
		else:
			_client.draw_line(joint.a, joint.b, METAL, 2)
		_client.draw_circle(joint.a, 2, METAL)
		_client.draw_circle(joint.b, 2, METAL)
	for character: Dictionary in characters:
		if character.alive and character.on_rope:
			_draw_rope(character.centre, character.rope_end, 0)


func draw_characters(characters: Array[Dictionary]) -> void:
	for character: Dictionary in characters:
		if not character.alive:
			continue
		var box: Rect2 = Rect2(character.centre - character.size / 2, character.size)
		if not character.has_sprite:
			_client.draw_rect(box, character.color)
			_client.draw_rect(box, OUTLINE, false, 1)
		var is_armed: bool = character.weapon < _weapons.size() and character.weapons & (1 << character.weapon) != 0
		if is_armed and not _weapons[character.weapon].has_sprite:
			var barrel: Vector2 = Vector2.from_angle(deg_to_rad(character.aim_degrees)) * (box.size.x / 2 + 6)
			_client.draw_line(character.centre, character.centre + barrel, OUTLINE, 2.5)
		if not _client.is_presented:
			_draw_label(character, Vector2(character.centre.x, box.position.y - 7))


func draw_shots() -> void:
	for shot: Dictionary in _client.get_projectiles():
		var weapon: Dictionary = _weapons[shot.weapon]
		if not weapon.has_shot_sprite:
			_client.draw_circle(shot.centre, 3.0 if weapon.blast_radius > 0 else 1.5, OUTLINE)


func _draw_label(character: Dictionary, at: Vector2) -> void:
	var share: float = clampf(float(character.health) / character.full_health, 0, 1)
	_client.draw_rect(Rect2(at.x - 9, at.y, 18, 2), OUTLINE)
	_client.draw_rect(Rect2(at.x - 9, at.y, 18 * share, 2), HEALTH)
	var font: Font = ThemeDB.fallback_font
	var start: Vector2 = Vector2(-font.get_string_size(character.name, LEFT, -1, NAME_SIZE).x / 2, -10)
	_client.draw_set_transform(at, 0, Vector2.ONE * NAME_SCALE)
	_client.draw_string_outline(font, start, character.name, LEFT, -1, NAME_SIZE, 8, OUTLINE)
	_client.draw_string(font, start, character.name, LEFT, -1, NAME_SIZE)
	_client.draw_set_transform(Vector2.ZERO)


# Slack hangs as a parabola of about the rope's length.
func _draw_rope(a: Vector2, b: Vector2, length: float) -> void:
	var slack: float = maxf(0, length - a.distance_to(b) - 1)
	var sag: float = sqrt(3 * a.distance_to(b) * slack / 8 + slack * slack / 4)
	var points: PackedVector2Array = []
	for strand: int in ROPE_STRANDS + 1:
		var along: float = float(strand) / ROPE_STRANDS
		points.append(a.lerp(b, along) + Vector2(0, 4 * sag * along * (1 - along)))
	_client.draw_polyline(points, ROPE, 2)


func _box_around(outline: PackedVector2Array) -> Rect2:
	var box: Rect2 = Rect2(outline[0], Vector2.ZERO)
	for corner: Vector2 in outline:
		box = box.expand(corner)
	return box


func _ladder_in(box: Rect2) -> PackedVector2Array:
	var lines: PackedVector2Array = []
	var left: float = box.position.x + 1
	var right: float = box.end.x - 1
	for x: float in [left, right]:
		lines.append_array([Vector2(x, box.position.y), Vector2(x, box.end.y)])
	for y: int in range(box.position.y + RUNG_GAP_PX / 2.0, box.end.y, RUNG_GAP_PX):
		lines.append_array([Vector2(left, y), Vector2(right, y)])
	return lines

extends "godot_test.gd"
## Plays a recording in which a tower falls, and compares it with what rubble-client makes of it.

const FALLEN_TICK: int = 200
const COMPARED := Rect2i(560, 420, 480, 280)
## Of a pixel's red, green and blue together.
const COLOR_TOLERANCE: float = 0.15

var client: RubbleClient = RubbleClient.new()


func run() -> void:
	root.add_child(client)
	expect(not client.open_recording("res://missing.rubble"), "a missing file to be refused")
	expect(not client.open_recording("res://main.gd"), "a script to be refused")
	expect("not a Rubble recording" in client.get_last_error(), "to be told why")
	expect(client.open_recording("res://осада.rubble") and client.set_speed(0), "it to open")
	client.seek(0)
	if has_screen:
		# So that what is compared has been painted again since.
		await take_picture("standing.png")

	client.seek(FALLEN_TICK)
	var kinds: Array = client.get_bodies().map(func(body: Dictionary) -> int: return body.kind)
	expect(RubbleClient.BodyKind.PIECE in kinds, "a piece")
	expect(not client.get_joints().is_empty() and not client.get_debris_meshes().is_empty(), "joints and debris")
	expect(client.paint(0, Rect2i(0, 0, 99999, 99999)).is_empty(), "too large an area to be refused")
	if has_screen:
		await take_picture("fallen.png")
		await looks_as_in_rubble_client()

	client.set_speed(16)
	await until("it ends", func() -> bool: return client.state == RubbleClient.State.ENDED)
	var last: Dictionary = JSON.parse_string(client.get_state_json())
	var wanted: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://last_state.json"))
	for key: String in ["tick", "terrain", "pieces", "props", "joints"]:
		expect(last[key] == wanted[key], "the same " + key)
	await hears_what_the_rules_publish()


func hears_what_the_rules_publish() -> void:
	var heard: Dictionary = {}
	client.value_changed.connect(func(key: String, value: Variant) -> void: heard[key] = value)
	client.open_recording("res://rules.rubble")
	client.seek(1_000_000)
	await process_frame
	expect(heard.get("round") is float and heard.get("last") is String, "a number and a text, not %s" % heard)
	expect(client.get_value("last") == heard.get("last"), "get_value() to agree")


# Ropes, rims and the like differ on purpose. But the picture is near, and further off without any of its parts.
func looks_as_in_rubble_client() -> void:
	var parts: int = RubbleClient.Part.LEVEL | RubbleClient.Part.BODIES | RubbleClient.Part.DEBRIS
	var misses: int = await differing_pixels(parts)
	expect(misses < COMPARED.get_area() * 0.03, "the same picture, but %d pixels differ" % misses)
	expect(await differing_pixels(parts & ~RubbleClient.Part.BODIES) > misses + 5000, "the fallen tower")
	expect(await differing_pixels(parts & ~RubbleClient.Part.DEBRIS) > misses + 200, "the debris")


func differing_pixels(parts: int) -> int:
	client.drawn = parts
	var drawn: Image = await take_picture("compared.png")
	var wanted: Image = Image.load_from_file(OS.get_cmdline_user_args()[0])
	var misses: int = 0
	for y: int in range(COMPARED.position.y, COMPARED.end.y):
		for x: int in range(COMPARED.position.x, COMPARED.end.x):
			var miss: Color = drawn.get_pixel(x, y) - wanted.get_pixel(x, y)
			misses += int(absf(miss.r) + absf(miss.g) + absf(miss.b) > COLOR_TOLERANCE)
	print("%d pixels differ with the parts %d" % [misses, parts])
	return misses

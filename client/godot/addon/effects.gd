extends RefCounted
## The flash of a blast, the streak of a shot that arrives at once, and the crack in ground that is about to break.

const LIFE_TICKS: Dictionary[String, float] = {"explosion": 15.0, "beam": 15.0, "strained": 60.0}
const FLASH := Color("ffd98a")
const CRACK := Color("1c120c")
const DUST := Color("8a7458")
const CRACK_JOINTS: int = 8

## Events, each with its `seen_at`.
var _shown: Array[Dictionary] = []
var _time_ticks: float = 0.0


func observe(client: RubbleCore, events: Array[Dictionary]) -> void:
	_time_ticks = client.get_status().time_ticks
	_shown = _shown.filter(func(event: Dictionary) -> bool: return _age(event) >= 0 and _age(event) < 1)
	for event: Dictionary in events:
		if event.type in LIFE_TICKS:
			_shown.append(event.merged({"seen_at": _time_ticks}))


func draw(canvas: CanvasItem) -> void:
	for event: Dictionary in _shown:
		var age: float = _age(event)
		var at: Vector2 = Vector2(event.x, event.y)
		var from: Vector2 = Vector2(event.x2, event.y2)
		match event.type:
			"explosion":
				canvas.draw_circle(at, event.amount * (0.5 + age / 2), Color(FLASH, 1 - age))
			"beam":
				canvas.draw_line(from, at, Color(FLASH, 1 - age), 1.5)
			"strained":
				_draw_crack(canvas, from, 2 * at - from, age)


func _draw_crack(canvas: CanvasItem, from: Vector2, to: Vector2, age: float) -> void:
	var aside: Vector2 = 2 * from.direction_to(to).orthogonal()
	var joints: PackedVector2Array = []
	for joint: int in CRACK_JOINTS:
		joints.append(from.lerp(to, joint / (CRACK_JOINTS - 1.0)) + aside * (1 if joint % 2 else -1))
		var fallen: float = fmod(age + 0.37 * joint, 0.6)
		canvas.draw_circle(joints[joint] + Vector2(0, 230 * fallen * fallen), 1, DUST)
	canvas.draw_polyline(joints, CRACK, 1.2 + 1.6 * age)


func _age(event: Dictionary) -> float:
	return (_time_ticks - event.seen_at) / LIFE_TICKS[event.type]

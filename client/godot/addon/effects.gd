extends RefCounted
## The flash of a blast, and the streak of a shot that arrives at once.

const LIFE_TICKS: float = 15.0
const FLASH := Color("ffd98a")

## Each is {at, seen_at}, with `radius` for a blast or `from` for a beam.
var _shown: Array[Dictionary] = []
var _time_ticks: float = 0.0


func observe(client: RubbleCore, events: Array[Dictionary]) -> void:
	_time_ticks = client.get_status().time_ticks
	_shown = _shown.filter(func(effect: Dictionary) -> bool: return _age(effect) >= 0 and _age(effect) < 1)
	for event: Dictionary in events:
		var at: Vector2 = Vector2(event.x, event.y)
		match event.type:
			"beam":
				_shown.append({"at": at, "seen_at": _time_ticks, "from": Vector2(event.x2, event.y2)})
			"explosion":
				_shown.append({"at": at, "seen_at": _time_ticks, "radius": event.amount})


func draw(canvas: CanvasItem) -> void:
	for effect: Dictionary in _shown:
		var color: Color = Color(FLASH, 1 - _age(effect))
		if "radius" in effect:
			canvas.draw_circle(effect.at, effect.radius * (0.5 + _age(effect) / 2), color)
		else:
			canvas.draw_line(effect.from, effect.at, color, 1.5)


func _age(effect: Dictionary) -> float:
	return (_time_ticks - effect.seen_at) / LIFE_TICKS

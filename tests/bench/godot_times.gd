extends SceneTree
## Run by godot-times.sh. A script is told no CPU time, so each tick is given the lesser of two times by the clock.


func _initialize() -> void:
	root.size = Vector2i(1280, 720)
	var demo: Node = load("res://main.tscn").instantiate()
	root.add_child(demo)
	await process_frame
	var client: RubbleClient = demo.get_node("Client")
	if client.state == RubbleClient.State.FAILED:
		push_error(client.get_last_error())
		quit(1)
		return
	client.set_speed(0)
	var least_ms: Array = []
	least_ms.resize(int(OS.get_cmdline_user_args()[1]))
	least_ms.fill(INF)
	for frame: int in 2 * least_ms.size():
		var tick: int = frame % least_ms.size()
		var start_us: int = Time.get_ticks_usec()
		client.seek(tick + 1)
		await process_frame
		least_ms[tick] = minf(least_ms[tick], (Time.get_ticks_usec() - start_us) / 1000.0)
	print(least_ms.reduce(func(sum: float, ms: float) -> float: return sum + ms) / least_ms.size())
	quit()

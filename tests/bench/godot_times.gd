extends SceneTree
## Run by godot-times.sh.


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
	var first: int = int(OS.get_cmdline_user_args()[1])
	var last: int = int(OS.get_cmdline_user_args()[2])
	await _play(client, first - 2, first - 1)
	var before_ms: float = _thread_ms()
	await _play(client, first, last)
	print((_thread_ms() - before_ms) / (last - first + 1))
	quit()


func _play(client: RubbleClient, first: int, last: int) -> void:
	for tick: int in range(first, last + 1):
		client.seek(tick)
		await process_frame


func _thread_ms() -> float:
	# Linux brings the count up to date when the thread sleeps.
	OS.delay_usec(1)
	return FileAccess.open("/proc/thread-self/schedstat", FileAccess.READ).get_line().get_slice(" ", 0).to_int() / 1e6

extends SceneTree
## What the tests share. check-godot.sh fails on any error that Godot prints.

const PATIENCE_MS: int = 30_000

var has_screen: bool = DisplayServer.get_name() != "headless"


func _initialize() -> void:
	Engine.max_fps = 60
	await process_frame
	await Callable(self, "run").call()
	quit()


func expect(is_so: bool, what: String) -> void:
	if not is_so:
		push_error("expected " + what)


func until(what: String, condition: Callable) -> void:
	var deadline: int = Time.get_ticks_msec() + PATIENCE_MS
	while not condition.call():
		if Time.get_ticks_msec() > deadline:
			push_error("waited in vain until " + what)
			quit(1)
		await process_frame


func take_picture(file: String) -> Image:
	await process_frame
	await RenderingServer.frame_post_draw
	var picture: Image = root.get_texture().get_image()
	picture.save_png(OS.get_cmdline_user_args()[-1].path_join(file))
	return picture

extends Node2D
## Plays any game: godot --path . -- HOST:PORT NAME. In place of the address it takes a recording.

@onready var client: RubbleClient = $Client
@onready var presenter: RubblePresenter = $Client/Presenter
@onready var status: Label = $Client/Presenter/Status

func _ready() -> void:
	get_window().content_scale_factor = DisplayServer.screen_get_scale()
	var arguments: PackedStringArray = OS.get_cmdline_user_args()
	client.address = arguments[0] if arguments.size() > 0 else client.address
	client.player_name = arguments[1] if arguments.size() > 1 else client.player_name
	if client.address.ends_with(".rubble"):
		client.open_recording(client.address)
	else:
		client.join()

func _on_state_changed(state: RubbleClient.State) -> void:
	var is_waiting: bool = state in [RubbleClient.State.CONNECTING, RubbleClient.State.LOADING]
	status.text = RubbleClient.State.find_key(state).capitalize() if is_waiting else ""

func _on_failed(message: String) -> void:
	status.text = message

func _on_level_loaded() -> void:
	await get_tree().process_frame
	get_window().title = presenter.presentation.get("title", "")

func _on_button_pressed(_button: String) -> void:
	get_tree().quit()

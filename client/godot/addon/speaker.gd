extends Node
## Plays the sounds that the presenter starts.

const MAX_VOICES: int = 32

var _client: RubbleClient
var _bus: StringName
var _streams: Dictionary[int, AudioStreamWAV] = {}
## Those that play, each with its pan.
var _voices: Dictionary[AudioStreamPlayer2D, float] = {}


func _init(client: RubbleClient, bus: StringName) -> void:
	_client = client
	_bus = bus
	client.level_loaded.connect(func() -> void: _streams.clear())


## Call it every frame: Godot pans a sound by its place in the world, so that has to move with the camera.
func play(sounds: Array[Dictionary], is_muted: bool) -> void:
	if is_muted:
		_voices.keys().map(_end)
	for sound: Dictionary in sounds.slice(0, MAX_VOICES - _voices.size()):
		_start(sound)
	var size: Vector2 = get_viewport().get_visible_rect().size
	var to_world: Transform2D = get_viewport().canvas_transform.affine_inverse()
	for voice: AudioStreamPlayer2D in _voices:
		voice.position = to_world * (size / 2 + Vector2(_voices[voice] * size.x, 0))


func _start(sound: Dictionary) -> void:
	var voice: AudioStreamPlayer2D = AudioStreamPlayer2D.new()
	voice.stream = _stream_of(sound.clip)
	voice.bus = _bus
	voice.volume_linear = sound.gain
	voice.attenuation = 0
	voice.max_distance = INF
	# It cancels the project's usual panning strength of a half.
	voice.panning_strength = 2
	voice.finished.connect(_end.bind(voice))
	_voices[voice] = sound.pan
	add_child(voice)
	voice.play()


func _end(voice: AudioStreamPlayer2D) -> void:
	_voices.erase(voice)
	voice.queue_free()


func _stream_of(clip: int) -> AudioStreamWAV:
	if clip not in _streams:
		var given: Dictionary = _client.get_sound_clip(clip)
		_streams[clip] = AudioStreamWAV.new()
		_streams[clip].format = AudioStreamWAV.FORMAT_16_BITS
		_streams[clip].mix_rate = given.sample_rate
		_streams[clip].data = given.samples
	return _streams[clip]

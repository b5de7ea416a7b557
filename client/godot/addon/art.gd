extends RefCounted
## A level's pictures as textures, each made at its first use.

var _client: RubbleCore
var _textures: Dictionary[int, Texture2D] = {}


func _init(client: RubbleCore) -> void:
	_client = client


## From what paint() or get_picture() gives. It is null if that has no pixels.
static func texture_of(picture: Dictionary) -> Texture2D:
	if picture.is_empty() or picture.pixels.is_empty():
		return null
	return ImageTexture.create_from_image(
		Image.create_from_data(picture.width, picture.height, false, Image.FORMAT_RGBA8, picture.pixels)
	)


## A body without art comes as white outlines, which take the colour `bare`.
func draw(meshes: Array[Dictionary], bare: Color = Color.WHITE) -> void:
	for mesh: Dictionary in meshes:
		var colors: PackedColorArray = mesh.colors
		var indices: PackedInt32Array = mesh.indices
		var uvs: PackedVector2Array = []
		var texture: RID = RID()
		if mesh.picture >= 0:
			if mesh.picture not in _textures:
				_textures[mesh.picture] = texture_of(_client.get_picture(mesh.picture))
			var picture: Texture2D = _textures[mesh.picture]
			if picture == null:
				continue
			texture = picture.get_rid()
			uvs = Transform2D.IDENTITY.scaled(Vector2.ONE / picture.get_size()) * mesh.texels
		elif colors.count(Color.WHITE) == colors.size():
			colors.fill(bare)
		if indices.is_empty():
			indices = Geometry2D.triangulate_polygon(mesh.points)
		if not indices.is_empty():
			RenderingServer.canvas_item_add_triangle_array(
				_client.get_canvas_item(), indices, mesh.points, colors, uvs, [], [], texture
			)

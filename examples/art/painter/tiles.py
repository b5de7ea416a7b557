"""The sheet of 20 px tiles: eight to a row, in the order that tiles.tsx counts them."""
import random

from canvas import CLEAR, Canvas, Ramp, mix, oval, ramp, rgb, shade

SIDE = 20
MASONRY = ramp("3d394d 5d596e 7f7b8c 9d99a5 bab6ba d9d5cf")
BRICK = ramp("48262b 75362f 9b4a37 b96243 d3835a e8ab7c")
WOOD = ramp("3d2620 62402a 875b33 aa7a41 c99c58 e5c27f")
IRON = ramp("1f2230 343a4c 505a70 77839a a9b4c6")
BEDROCK = ramp("14121c 211e2c 2f2b3d 403b50 565068")
INDOORS = [mix(color, rgb("23213a"), 0.68) for color in MASONRY]
MOSS = ramp("2e7139 4a9a3c 76c043")
FIRE = ramp("d8482b f5922f ffd95a fff7c9")


def wall(colors: Ramp, seed: int, length: int = 20, course: int = 10) -> Canvas:
    tile, dice = Canvas(SIDE, SIDE, wraps=True), random.Random(seed)
    tile.box(0, 0, SIDE, SIDE, colors[0])
    for row, y in enumerate(range(0, SIDE, course)):
        for x in range(0, SIDE, length):
            # A stone that runs into the next tile must have the same shade in every variant.
            left = x + row % 2 * length // 2
            light = 0.6 if left + length > SIDE else dice.choice((0.45, 0.6, 0.6, 0.72))
            tile.slab(left, y, length - 1, course - 1, colors, light)
            for _ in range(length * course // 40):
                spot = left + dice.randrange(1, length - 3), y + dice.randrange(1, course - 2)
                tile.box(*spot, dice.choice((1, 2)), 1, shade(colors, light + dice.choice((-0.2, 0.2))))
    return tile


def mossy(tile: Canvas) -> Canvas:
    dice = random.Random(5)
    for x in range(2, 15):
        for y in range(dice.randrange(1, 6)):
            tile.put(x, 9 + y, MOSS[max(0, 2 - y)])
    return tile


def battlement() -> Canvas:
    tile = Canvas(SIDE, SIDE)
    tile.box(0, 0, SIDE, SIDE, MASONRY[0])
    tile.slab(1, 7, 18, 12, MASONRY, 0.6)
    tile.slab(0, 0, SIDE, 6, MASONRY, 0.8)
    return tile


def opening(tile: Canvas, half_width: int, colors: Ramp) -> Canvas:
    for rim, inside in ((1, False), (0, True)):
        half = half_width + rim
        arch = [(x, y) for x, y, _ in oval(10, 8, half, 5 + rim)]
        for x, y in arch + [(x, y) for x in range(10 - half, 10 + half) for y in range(8, 17 + rim)]:
            tile.put(x, y, shade(colors, y / 18) if inside else IRON[0])
    return tile


def boards(height: int = SIDE) -> Canvas:
    tile, dice = Canvas(SIDE, SIDE), random.Random(4)
    tile.box(0, 0, SIDE, height, WOOD[0])
    for y in range(0, height, 5):
        for row, light in enumerate((0.85, 0.6, 0.6, 0.4)):
            tile.box(0, y + row, SIDE, 1, shade(WOOD, light))
        tile.box(dice.randrange(3, 11), y + dice.choice((1, 2)), 6, 1, WOOD[2])
        tile.put(1, y + 2, IRON[1])
    return tile


def roof(sloped: bool) -> Canvas:
    tile = Canvas(SIDE, SIDE, wraps=True)
    slate = ramp("23304f 2f4470 3f5f92 5580b3 7aa5cf")
    tile.box(0, 0, SIDE, SIDE, slate[0])
    for y in range(SIDE, -5, -5):
        for x in range(0, SIDE, 5):
            tile.ball(x + y % 10 / 2, y + 1, 2.6, 4, slate, 0.6)
    for x, y in tile.places() if sloped else ():
        if x + y <= SIDE:
            tile.put(x, y, CLEAR if x + y < SIDE - 1 else slate[0])
    return tile


def bedrock(seed: int) -> Canvas:
    tile, dice = Canvas(SIDE, SIDE, wraps=True), random.Random(seed)
    tile.box(0, 0, SIDE, SIDE, BEDROCK[0])
    for x, y in ((0, 5), (10, 4), (5, 14), (15, 15)):
        tile.ball(x, y, 5.4, 4.9, BEDROCK, dice.uniform(0.45, 0.7) if x else 0.6)
    return tile


def steel() -> Canvas:
    tile = Canvas(SIDE, SIDE)
    tile.slab(0, 0, SIDE, SIDE, IRON, 0.5)
    tile.slab(5, 5, 10, 10, IRON[::-1], 0.7)
    for x in (2, 16):
        for y in (2, 16):
            tile.slab(x, y, 2, 2, IRON, 0.6)
    return tile


def torch() -> Canvas:
    tile = wall(INDOORS, 1)
    for radius in (10, 7):
        for x, y, _light in oval(10, 9, radius, radius - 1):
            tile.put(x, y, mix(tile.get(x, y), FIRE[1], 0.16))
    tile.box(9, 10, 2, 7, WOOD[1])
    tile.box(8, 10, 4, 2, IRON[0])
    for size, color in zip((4, 3, 1.6), FIRE):
        tile.ball(10, 10 - size, size * 0.7, size, [color])
    return tile


def post() -> Canvas:
    tile = Canvas(SIDE, SIDE)
    for x, light in enumerate((0, 0.5, 0.4, 0.4, 0.2, 0)):
        tile.box(7 + x, 0, 1, SIDE, shade(WOOD, light))
    return tile


def sheet() -> Canvas:
    tiles = [wall(MASONRY, 1), wall(MASONRY, 2), wall(MASONRY, 7), mossy(wall(MASONRY, 3)), battlement(),
             opening(wall(MASONRY, 1), 1, IRON[:2]), wall(BRICK, 1, 10, 5), wall(BRICK, 2, 10, 5),
             boards(), boards(10), roof(False), roof(True), bedrock(1), bedrock(2), steel(), post(),
             wall(INDOORS, 1), wall(INDOORS, 2), opening(wall(INDOORS, 1), 4, FIRE[1:]), torch()]
    canvas = Canvas(8 * SIDE, 3 * SIDE)
    for index, tile in enumerate(tiles):
        canvas.paste(tile, index % 8 * SIDE, index // 8 * SIDE)
    return canvas

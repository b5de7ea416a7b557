"""The pictures of the game in examples/mine."""
import math
import random

from artillery import FLAME, RED, pebbles
from canvas import Canvas, Ramp, gradient, ramp, rgb, shade
from flags import FRAME_HEIGHT, FRAME_WIDTH, fighter
from tiles import BRICK, IRON, WOOD

STONE = ramp("45444f 5c5c68 72737e 8e909a")
SLATE = ramp("23273a 323852 434b68 5a6484")
SAND = ramp("b8965a d0b070 e4c888 f4e0a8")
COAL = ramp("0c0c10 1a1a22 2c2c38 585868")
RUST = ramp("5a2c1c 94502c c87c48 f0b888")
GOLD = ramp("8a5a10 d09a20 f8d048 fff8b8")
GEM = ramp("0e5060 18a0a8 58e8d8 e0fff8")
GRUB = ramp("5a3a5c 9a6a88 d8a8b0 f8e4d8")
OVERALLS = ramp("1c2c5c 28489a 3f74d0 74aef0")


def ore(rock: Ramp, nuggets: Ramp, count: int) -> Canvas:
    canvas, dice = pebbles(rock, 30, 6), random.Random(count)
    for _ in range(count):
        left, top, radius = dice.uniform(0, 64), dice.uniform(0, 64), dice.uniform(1.8, 3.6)
        for repeat in (-64, 0, 64):
            canvas.ball(left, top + repeat, radius, radius * 0.85, nuggets)
    return canvas


def timber() -> Canvas:
    canvas, dice = Canvas(16, 32), random.Random(3)
    for x in range(16):
        light = dice.uniform(0.5, 0.8)
        for y in range(32):
            canvas.put(x, y, IRON[1] if y < 2 else shade(WOOD, light + dice.uniform(-0.08, 0.08)))
    return canvas


def brick() -> Canvas:
    canvas = Canvas(16, 16, wraps=True)
    for x, y in ((0, 0), (8, 8)):
        canvas.slab(x, y, 16, 8, BRICK, 0.55)
    return canvas


def depths() -> Canvas:
    """The wall behind the caves, to be stretched."""
    colors = gradient(ramp("2c1d14 221c1e 1a1a22 12131e 0b0b14"), 16)
    canvas = Canvas(1, len(colors))
    for y, color in enumerate(colors):
        canvas.put(0, y, color)
    return canvas


def miner() -> Canvas:
    canvas = Canvas(3 * FRAME_WIDTH, FRAME_HEIGHT)
    for frame, stride in enumerate((0, 2, -1)):
        figure = fighter(10, 20, OVERALLS, stride)
        figure.slab(5, 1, 10, 4, GOLD, 0.6)
        figure.box(14, 2, 2, 2, rgb("ffffff"))
        canvas.paste(figure, frame * FRAME_WIDTH, 0)
    return canvas


def grub() -> Canvas:
    canvas = Canvas(40, 12)
    for frame, hump in enumerate((0, 2)):
        body = Canvas(20, 12)
        for x, lift in ((4, 0), (8, hump), (12, hump / 2), (15.5, 0)):
            body.ball(x, 7.5 - lift, 3.4, 3.6, GRUB, 0.65)
        body.outlined(GRUB[0]).box(16, 6, 2, 2, RED[2])
        canvas.paste(body, 20 * frame, 0)
    return canvas


def drill() -> Canvas:
    """Two frames that face right, and two that face left."""
    canvas = Canvas(240, 20)
    for frame in range(4):
        body = Canvas(60, 20)
        body.slab(12, 1, 32, 13, GOLD, 0.5)
        body.slab(14, 0, 5, 5, IRON, 0.3)
        body.slab(12, 13, 34, 7, IRON, 0.15)
        for x in range(16, 44, 7):
            body.ball(x + 1, 16.5, 2.5, 2.5, IRON, 0.7)
        for x in range(44, 60):
            half = (60 - x) / 2
            for y in range(round(9 - half), round(9 + half)):
                body.put(x, y, IRON[4 if (x + y // 2 + 2 * frame) % 4 < 2 else 2])
        for x, y in body.places():
            canvas.put(60 * frame + (x if frame < 2 else 59 - x), y, body.get(x, y))
    return canvas


def pithead() -> Canvas:
    canvas = Canvas(160, 96)
    for y in range(24, 96):
        for x in (44 - (y - 24) // 3, 52 + (y - 24) // 3):
            canvas.box(x, y, 4, 1, WOOD[2 + y % 2])
        if y % 20 == 4:
            canvas.slab(42 - (y - 24) // 3, y, 16 + 2 * ((y - 24) // 3), 4, WOOD, 0.5)
    canvas.box(50, 16, 1, 80, IRON[1])
    for step in range(360):
        for radius in (13, 14) if step % 45 else range(14):
            turn = math.radians(step)
            canvas.put(round(50 + radius * math.cos(turn)), round(15 + radius * math.sin(turn)), IRON[2])
    for y in range(60, 96, 6):
        canvas.slab(100, y, 54, 6, WOOD, 0.45)
    for y in range(46, 61):
        canvas.box(127 - 2 * (y - 44), y, 4 * (y - 44), 1, RED[1 + y % 2])
    canvas.slab(108, 72, 13, 24, WOOD, 0.1)
    canvas.slab(132, 70, 14, 12, FLAME, 0.7)
    return canvas


def items() -> Canvas:
    canvas = Canvas(7 * 16, 16)
    canvas.slab(5, 1, 6, 14, WOOD, 0.7)
    for frame, colors in enumerate((STONE, ramp("1a1a22 2c2c38 484858 8888a0"), RUST, GOLD), 1):
        for x, y, radius in ((6, 10, 4.5), (10, 7, 5), (11, 11, 3.5)):
            canvas.ball(16 * frame + x, y, radius, radius * 0.9, colors)
    for x, y in Canvas(16, 16).places():
        if y >= 3 and abs(x - 7.5) <= min(y + 1, (14 - y) * 0.9):
            canvas.put(80 + x, y, GEM[3 if y < 5 else 2 if x < 8 else 1])
    for x in (100, 104):
        canvas.slab(x, 4, 4, 11, RED, 0.6)
    canvas.box(103, 1, 2, 3, FLAME[2])
    return canvas


def glint() -> Canvas:
    canvas = Canvas(80, 16)
    for frame, reach in enumerate((2, 5, 7, 4, 1)):
        canvas.box(16 * frame + 8 - reach, 8, 2 * reach + 1, 1, GOLD[3])
        canvas.box(16 * frame + 8, 8 - reach, 1, 2 * reach + 1, GOLD[3])
    return canvas


def icon() -> Canvas:
    canvas = Canvas(32, 32)
    canvas.ball(16, 16, 16, 16, SLATE, 0.4)
    for step in range(19):
        canvas.box(6 + step, 24 - step, 3, 2, WOOD[4])
    for step in range(-11, 12):
        bend = step * step / 30
        side = 3 if abs(step) < 7 else 2
        canvas.box(round(21 + 0.75 * step - bend), round(8 + 0.75 * step + bend), side, side, IRON[4])
    canvas.ball(17, 25, 4, 3.5, GOLD)
    return canvas


def sand_pocket() -> Canvas:
    """For the demo."""
    canvas, grains = Canvas(120, 84), pebbles(SAND, 60, 1.2)
    for x, y in canvas.places():
        if ((x - 46 - 0.3 * y) / 48) ** 2 + ((y - 42) / 42) ** 2 <= 1:
            canvas.put(x, y, grains.get(x % 64, y % 64))
    return canvas.outlined(SAND[0])


def pictures() -> dict[str, Canvas]:
    return {"soil": pebbles(ramp("4a2f1e 68442a 7c5434 946a42 b08858"), 26, 3),
            "stone": pebbles(STONE, 40, 7), "slate": pebbles(SLATE, 50, 9),
            "sand": pebbles(SAND, 60, 1.2),
            "coal": ore(STONE, COAL, 130), "iron": ore(STONE, RUST, 70), "gold": ore(SLATE, GOLD, 60),
            "gem": ore(SLATE, GEM, 64),
            **{paint.__name__: paint()
               for paint in (timber, brick, depths, miner, grub, drill, pithead, items, glint, icon)}}

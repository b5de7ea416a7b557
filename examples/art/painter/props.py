"""The things that stand about a level, each a picture of its own."""
import math
import random

from canvas import Canvas, Noise, Ramp, oval, ramp, rgb, shade
from ground import GRASS
from tiles import IRON, WOOD

AUTUMN = ramp("5e2a2a 9a3f2b d0672c eb9a38 f8cf63")
CLOTH = ramp("5c1c2c 962838 cc3f45 ee6f5c")


def crate(side: int, colors: Ramp) -> Canvas:
    canvas = Canvas(side, side)
    for x in range(0, side, 4):
        canvas.slab(x, 0, 4, side, colors, 0.42)
    for step in range(2, side - 4):
        canvas.box(step, side - step - 4, 3, 3, shade(colors, 0.2))
    for step in range(2, side - 4):
        canvas.box(step, side - step - 4, 2, 2, shade(colors, 0.75))
    for edge in (1, side - 4):
        canvas.slab(edge, 1, 3, side - 2, colors, 0.68)
    for edge in (1, side - 4):
        canvas.slab(1, edge, side - 2, 3, colors, 0.68)
    canvas.box(0, 0, side, 1, colors[0])
    return canvas.outlined(colors[0])


def plank(length: int) -> Canvas:
    canvas, noise = Canvas(length, 10), Noise(length)
    for x, y in canvas.places():
        canvas.put(x, y, shade(WOOD, 0.95 - y * 0.06 + 0.2 * noise(x / 16, y * 1.3)))
    for x in (0, length - 14):
        canvas.slab(x, 1, 14, 8, CLOTH, 0.66)
    for x in (14, length - 18, length // 2 - 9, length // 2 + 5):
        canvas.slab(x, 1, 4, 8, IRON, 0.6)
    canvas.ball(length / 2, 5, 3, 3, IRON, 0.7)
    return canvas.outlined(WOOD[0])


def trestle() -> Canvas:
    canvas = Canvas(44, 44)
    canvas.slab(9, 27, 26, 5, WOOD, 0.35)
    for y in range(2, 44):
        for left in (19 - round(y * 0.42), 19 + round(y * 0.42)):
            for x, light in enumerate((0.6, 0.6, 0.4, 0.4, 0.4, 0.2)):
                canvas.put(left + x, y, shade(WOOD, light))
    canvas.ball(22, 6, 7, 6, IRON)
    return canvas.outlined(WOOD[0])


def leaves(canvas: Canvas, x: float, y: float, radius: float, colors: Ramp) -> None:
    dice = random.Random(round(x * y))
    canvas.ball(x, y, radius, radius * 0.8, colors, 0.15)
    spots = list(oval(x, y, radius * 0.92, radius * 0.72))
    for column, row, lit in dice.sample(spots, round(radius ** 2 / 4)):
        canvas.ball(column, row, 3.6, 2.8, colors, 0.48 + 0.42 * lit)


def tree(colors: Ramp) -> Canvas:
    canvas = Canvas(88, 104)
    for y in range(40, 104):
        half = 4 + 6 * max(0, (y - 88) / 16) ** 2
        centre = 44 + 2 * math.sin(y / 11)
        for x in range(round(centre - half), round(centre + half)):
            canvas.put(x, y, shade(WOOD, 0.28 - 0.22 * (x - centre) / half))
    for step in range(20):
        canvas.box(42 - step, 80 - step, 3, 3, WOOD[1])
        canvas.box(45 + step, 74 - step, 3, 3, WOOD[1])
    for x, y, radius in ((44, 23, 23), (24, 38, 18), (65, 37, 18), (19, 55, 14), (68, 53, 15), (44, 45, 20)):
        leaves(canvas, x, y, radius, colors)
    return canvas.outlined(rgb("20302c"))


def bush() -> Canvas:
    canvas = Canvas(44, 20)
    for x, y, radius in ((22, 12, 11), (11, 16, 8), (33, 16, 8)):
        leaves(canvas, x, y, radius, GRASS)
    return canvas


def flag(cloth: Ramp) -> Canvas:
    canvas = Canvas(30, 44)
    canvas.slab(1, 2, 3, 42, IRON, 0.5)
    canvas.ball(2.5, 2.5, 2.5, 2.5, AUTUMN, 0.9)
    for x in range(26):
        half, middle = 6.5 * (1 - x / 30), 12 + 1.8 * math.sin(x / 3.5)
        fold = shade(cloth, 0.65 - 0.3 * math.cos(x / 3.5))
        canvas.box(4 + x, round(middle - half), 1, round(2 * half), fold)
    return canvas


def ogre() -> Canvas:
    canvas, skin = Canvas(24, 24), ramp("35204f 55307a 7c47a8 a56bd0 cfa0ea")
    for x in (3, 18):
        canvas.slab(x, 0, 3, 7, ramp("a89878 e0d4b0 fff8e0"), 0.6)
        canvas.slab(x - 1 - (x > 9), 19, 6, 5, skin, 0.3)
    canvas.ball(12, 13, 12, 10, skin)
    canvas.outlined(skin[0])
    for x, inner in ((6, 8), (14, 14)):
        canvas.box(x, 9, 4, 4, rgb("fff3b0"))
        canvas.box(inner, 10, 2, 3, IRON[0])
        canvas.box(x, 8, 4, 1, skin[0])
    canvas.box(7, 16, 10, 3, skin[0])
    for x in (8, 14):
        canvas.box(x, 16, 2, 2, rgb("ffffff"))
    return canvas


def pictures() -> dict[str, Canvas]:
    return {"crate": crate(20, WOOD), "iron-crate": crate(24, IRON), "ogre": ogre(), "plank": plank(180),
            "short-plank": plank(100), "trestle": trestle(), "tree": tree(GRASS), "autumn-tree": tree(AUTUMN),
            "bush": bush(), "flag": flag(CLOTH)}

"""Carvable ground, and the darker earth that shows where it is gone."""
import math
import random
from collections.abc import Sequence
from dataclasses import dataclass

from canvas import CLEAR, Canvas, Noise, mix, oval, ramp, rgb, shade

SOIL = ramp("35222a 4a2e2d 603c32 784c37 91603e aa784b c2945e")
GRASS = ramp("1f4d35 2e7139 4a9a3c 76c043 b2e05c")
STONE = ramp("3a3342 565063 777284 9c98a3 c4c0c2")
HOLLOW = ramp("261b25 2e2029 37262c 412c2f")
FLOWERS = ramp("f4e26b f6f3ea e8687a 9db4f5")

Blob = tuple[int, int, int, int]


@dataclass(frozen=True)
class Land:
    width: int
    height: int
    #: The surface passes smoothly through these points, from the left edge to the right one.
    profile: Sequence[tuple[int, int]]
    #: Each is x, y, half the width and a height.
    islands: Sequence[Blob] = ()
    caves: Sequence[Blob] = ()

    def surface(self, x: int) -> int:
        for (left, start), (right, end) in zip(self.profile, self.profile[1:]):
            if left <= x <= right:
                eased = (1 - math.cos(math.pi * (x - left) / (right - left))) / 2
                return round(start + (end - start) * eased)
        return self.height


def columns_of(land: Land) -> list[tuple[int, int, int]]:
    """The x, top and bottom of each upright strip of ground."""
    noise = Noise(4)
    strips = [(x, land.surface(x), land.height) for x in range(land.width)]
    for centre, top, half, depth in land.islands:
        for x in range(centre - half, centre + half):
            across = abs(x - centre) / half
            crag = 1 + 0.25 * noise(x / 13) + 0.1 * noise(x / 4, 9)
            bottom = top + 13 + round(depth * (1 - across ** 1.5) * crag)
            strips.append((x, top + round(7 * across ** 4), bottom))
    return strips


def paint_strip(canvas: Canvas, noise: Noise, x: int, top: int, bottom: int) -> None:
    turf = 8 + round(2.5 * noise(x / 2.2, 3) + 2 * noise(x / 11, 7))
    warp = top * 0.45 + 16 * noise(x / 110, 20) + 3 * noise(x / 17, 30)
    for y in range(top, bottom):
        depth = y - top
        if depth < turf:
            color = shade(GRASS, 1 - depth / turf * 0.85 + 0.14 * noise(x / 1.5, y / 4))
        else:
            strata = noise((y - warp) / 11, x / 260)
            light = 0.74 - depth / 520 + 0.13 * strata + 0.09 * noise(x / 6, y / 3.5)
            if depth < turf + 3 or (bottom < canvas.height and y > bottom - 5):
                light -= 0.3
            color = shade(SOIL, max(0.12, light), x, y, 0.5)
        canvas.put(x, y, color)


def bury_stones(canvas: Canvas, dice: random.Random) -> None:
    for _ in range(canvas.width * canvas.height // 420):
        x, y = dice.randrange(canvas.width), dice.randrange(canvas.height)
        size = dice.choice((1.5, 1.5, 2, 2, 2, 2.5, 3, 3, 4, 5, 8))
        rim = list(oval(x, y + 0.7, size * 1.35 + 1, size + 1.3))
        if any(canvas.get(column, row) not in SOIL for column, row, _ in rim):
            continue
        light = SOIL.index(canvas.get(x, y)) / len(SOIL)
        for column, row, _lit in rim:
            canvas.put(column, row, shade(SOIL, light - 0.2))
        canvas.ball(x, y, size * 1.35, size, STONE if size > 2 else SOIL, light + (0 if size > 2 else 0.25))


def dig_caves(canvas: Canvas, land: Land, noise: Noise) -> None:
    for centre_x, centre_y, half_width, half_height in land.caves:
        for x, y, _light in oval(centre_x, centre_y, half_width * 1.5, half_height * 1.5):
            reach = math.hypot((x - centre_x) / half_width, (y - centre_y) / half_height)
            outside = (reach - 1 + 0.16 * noise(x / 22, y / 22)) * half_height
            if outside < 0:
                canvas.put(x, y, CLEAR)
            elif outside < 2.5 and canvas.get(x, y) != CLEAR:
                canvas.put(x, y, SOIL[5 if y > centre_y else 1])


def terrain(land: Land) -> Canvas:
    canvas, noise = Canvas(land.width, land.height), Noise(1)
    for strip in columns_of(land):
        paint_strip(canvas, noise, *strip)
    bury_stones(canvas, random.Random(6))
    dig_caves(canvas, land, noise)
    return canvas


def hollow(land: Land) -> Canvas:
    """It also has the blades of grass and the flowers, which would trip characters if they were ground."""
    canvas, noise, dice = Canvas(land.width, land.height), Noise(9), random.Random(7)
    for x, top, bottom in columns_of(land):
        for y in range(top, bottom):
            light = 0.75 - (y - top) / 400 + 0.4 * noise(x / 19, y / 8)
            canvas.put(x, y, mix(GRASS[0], rgb("261b25"), 0.2) if y < top + 3 else shade(HOLLOW, light))
        blade = round(dice.uniform(0, 3) + 3 * noise(x / 9, 40))
        canvas.box(x, top - blade, 1, blade, GRASS[dice.choice((2, 3, 3))])
        if dice.random() < 0.018:
            canvas.box(x, top - 5, 1, 5, GRASS[1])
            canvas.box(x - 1, top - 7, 2, 2, dice.choice(FLOWERS))
    return canvas

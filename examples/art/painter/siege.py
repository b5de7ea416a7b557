"""The ground and the engines of examples/siege."""
import math
import random
from collections.abc import Callable
from pathlib import Path

import ground
from canvas import CLEAR, Canvas, Noise, Ramp, ramp, shade
from ground import GRASS, SOIL, STONE
from tiles import FIRE, IRON, WOOD

LAND = ground.Land(
    1280, 720, [(0, 500), (110, 560), (505, 560), (515, 676), (765, 676), (775, 560), (1280, 560)],
    islands=[(366, 96, 84, 50), (620, 290, 44, 26)], caves=[(200, 640, 80, 22), (1090, 636, 96, 24)])
SANDSTONE = ramp("4a3038 70483e 96664a b88a5c d6b07a ead2a0")


def rock(width: int, height: int, inside: Callable[[int, int], float], colors: Ramp, seed: int) -> Canvas:
    """Layered rock wherever `inside`, a rough distance from its edge, is positive."""
    canvas, noise = Canvas(width, height), Noise(seed)
    for x, y in canvas.places():
        if inside(x, y) > 0:
            slope = inside(x + 2, y + 2) - inside(x - 2, y - 2)
            rim = max(0.0, 1 - inside(x, y) / 9)
            layers = noise(x / 40, (y + 3 * noise(x / 15, 5)) / 4)
            light = 0.55 + 0.07 * slope * rim + 0.16 * layers + 0.08 * noise(x / 3, y / 3)
            canvas.put(x, y, shade(colors, light, x, y, 0.5))
    return canvas.outlined(colors[0])


def boulder() -> Canvas:
    """It hangs by a neck that one shot cuts."""
    noise = Noise(3)

    def inside(x: int, y: int) -> float:
        ball = 29 - math.hypot(x - 32, (y - 76) * 0.95) + 2.5 * noise(x / 9, y / 9)
        neck = 5 + max(0, 26 - y) ** 2 / 45 - abs(x - 32 + 1.5 * noise(y / 7)) if y < 60 else -1
        return max(ball, neck)

    return rock(64, 110, inside, STONE, 2)


def crag() -> Canvas:
    """An arch on two legs, with a flat top for the tower."""
    noise = Noise(6)

    def inside(x: int, y: int) -> float:
        half = 62 - 10 * math.sin(min(1, y / 90) * math.pi) + 2 * noise(y / 8, x // 70 * 9)
        arch = math.hypot(x - 70, min(0, y - 62) * 0.9) - 33 + 2 * noise(x / 8, y / 8)
        return min(half - abs(x - 70), arch, y + 1)

    canvas, dice = rock(140, 106, inside, SANDSTONE, 7), random.Random(2)
    for x in range(canvas.width):
        for y in range(dice.randrange(3, 7) if canvas.get(x, 0) != CLEAR else 0):
            canvas.put(x, y, GRASS[max(1, 4 - y)])
    return canvas


def arm() -> Canvas:
    """The catapult's: a cup at the long end, and a tray for the rock at the short one."""
    canvas, noise = Canvas(200, 28), Noise(8)
    for x, y in canvas.places():
        if y >= 18:
            canvas.put(x, y, shade(WOOD, 0.9 - (y - 18) * 0.06 + 0.2 * noise(x / 16, y * 1.3)))
    canvas.slab(0, 0, 6, 28, IRON, 0.6)
    canvas.slab(6, 18, 24, 4, IRON, 0.5)
    canvas.slab(150, 18, 50, 4, IRON, 0.5)
    for x in (50, 90, 116):
        canvas.slab(x, 18, 4, 10, IRON, 0.6)
    canvas.ball(130, 23, 4, 4, IRON, 0.7)
    return canvas.outlined(WOOD[0])


def frame() -> Canvas:
    canvas = Canvas(64, 70)
    for y, width in ((34, 30), (63, 60)):
        canvas.slab(32 - width // 2, y, width, 6, WOOD, 0.35)
    for y in range(2, 68):
        for left in (29 - round(y * 0.4), 29 + round(y * 0.4)):
            for x, light in enumerate((0.6, 0.6, 0.4, 0.4, 0.4, 0.2)):
                canvas.put(left + x, y, shade(WOOD, light))
    canvas.ball(32, 6, 7, 6, IRON)
    return canvas.outlined(WOOD[0])


def ball() -> Canvas:
    canvas = Canvas(18, 18)
    canvas.ball(9, 9, 9, 9, IRON)
    canvas.box(5, 4, 2, 2, IRON[-1])
    return canvas.outlined(IRON[0])


def slat() -> Canvas:
    canvas = Canvas(20, 7)
    canvas.slab(0, 0, 20, 7, WOOD, 0.65)
    for x in (2, 16):
        canvas.box(x, 0, 2, 7, SOIL[-1])
    return canvas.outlined(WOOD[0])


def flames() -> Canvas:
    """Four frames of a brazier, side by side."""
    canvas = Canvas(80, 20)
    for step, (lean, height) in enumerate(((0, 1.0), (1, 1.25), (0, 0.85), (-1, 1.15))):
        x = step * 20 + 10
        for size, color in zip((4.6, 3.3, 1.8), FIRE):
            canvas.ball(x + lean * size / 4, 14 - size * height, size * 0.8, size * height, [color])
        canvas.slab(x - 5, 13, 10, 3, IRON, 0.6)
        canvas.slab(x - 2, 16, 4, 4, IRON, 0.4)
    return canvas


def paint(folder: Path) -> None:
    ground.terrain(LAND).save(folder / "terrain.png")
    ground.hollow(LAND).save(folder / "hollow.png")
    for picture in (boulder, crag, arm, frame, ball, slat, flames):
        picture().save(folder / f"{picture.__name__}.png")

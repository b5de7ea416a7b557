"""The pictures of the game in examples/artillery."""
import random

from canvas import Canvas, Ramp, ramp, rgb, shade
from tiles import IRON, WOOD

RED = ramp("5c1a1a 9c2c24 d04c34 f08860")
FLAME = ramp("c8341c f07c20 fcc440 fff4b0")


def pebbles(colors: Ramp, count: int, size: float) -> Canvas:
    """A texture that repeats both ways."""
    canvas, dice = Canvas(64, 64, wraps=True), random.Random(count)
    for x, y in canvas.places():
        canvas.put(x, y, shade(colors, dice.uniform(0.3, 0.5)))
    for _ in range(count):
        left, top, radius = dice.uniform(0, 64), dice.uniform(0, 64), dice.uniform(size / 2, size)
        for repeat in (-64, 0, 64):
            canvas.ball(left, top + repeat, radius, radius * 0.7, colors)
    return canvas


def barrel() -> Canvas:
    canvas = Canvas(14, 20)
    canvas.slab(0, 0, 14, 20, RED, 0.6)
    for y in (4, 15):
        canvas.box(0, y, 14, 1, RED[0])
    canvas.ball(7, 10, 2.5, 3, FLAME)
    return canvas.outlined(IRON[0])


def supplies() -> Canvas:
    canvas = Canvas(16, 16)
    canvas.slab(0, 0, 16, 16, WOOD, 0.7)
    canvas.box(7, 4, 2, 8, rgb("f0ece0"))
    canvas.box(4, 7, 8, 2, rgb("f0ece0"))
    return canvas.outlined(WOOD[0])


def parachute() -> Canvas:
    canvas, canopy = Canvas(32, 24), Canvas(32, 11)
    for y in range(11, 24):
        for x in (y // 2 - 4, 35 - y // 2):
            canvas.put(x, y, IRON[1])
    canopy.ball(16, 11, 16, 11, ramp("a8a8b8 d8d8e0 ffffff"))
    canvas.paste(canopy.outlined(IRON[1]), 0, 0)
    return canvas


def mine() -> Canvas:
    canvas = Canvas(20, 6)
    for frame, lamp in enumerate((RED[1], FLAME[3])):
        canvas.ball(10 * frame + 5, 6, 5, 5, IRON, 0.25)
        canvas.box(10 * frame + 3, 0, 4, 2, lamp)
    return canvas


def fire() -> Canvas:
    canvas = Canvas(36, 16)
    for frame, lean in enumerate((-1, 0, 1)):
        for color, size in zip(FLAME, (5, 4, 2.8, 1.5)):
            canvas.ball(12 * frame + 6, 16 - size, size, size, [color])
            canvas.ball(12 * frame + 6 + lean, 16 - 1.7 * size, size / 2, 1.5 * size - abs(lean), [color])
    return canvas


def pictures() -> dict[str, Canvas]:
    return {"soil": pebbles(ramp("4a2f1e 68442a 7c5434 946a42 b08858"), 26, 3),
            "rock": pebbles(ramp("3c3c48 565866 6e7280 8c909c"), 40, 7),
            **{paint.__name__: paint() for paint in (barrel, supplies, parachute, mine, fire)}}

"""The pictures of the game in examples/flags."""
import math

import backdrops
import ground
import props
from canvas import Canvas, Ramp, ramp, rgb, shade
from tiles import IRON, WOOD

TEAMS = {"red": props.CLOTH, "blue": ramp("1c2c5c 28489a 3f74d0 74aef0")}
SKIN = ramp("a86848 e0a074 f8cfa0")
GOLD = ramp("7a4a14 c8862e f0b434 ffd24a fff4c0")
#: The width and the height of each class's box.
CLASSES = {"scout": (10, 18), "soldier": (10, 20), "heavy": (14, 24)}
FRAME_WIDTH, FRAME_HEIGHT = 20, 24

LANDS = {
    "meadow": ground.Land(
        1280, 720,
        [(0, 540), (260, 540), (420, 580), (600, 500), (680, 500), (860, 580), (1020, 540), (1280, 540)],
        islands=[(440, 350, 70, 46), (840, 350, 70, 46)], caves=[(640, 610, 110, 24)]),
    "gorge": ground.Land(
        1280, 720, [(0, 460), (260, 460), (600, 640), (680, 640), (1020, 460), (1280, 460)],
        islands=[(640, 250, 130, 60)]),
}


def fighter(width: int, height: int, cloth: Ramp, stride: int) -> Canvas:
    canvas = Canvas(FRAME_WIDTH, FRAME_HEIGHT)
    left, top = (FRAME_WIDTH - width) // 2, (FRAME_HEIGHT - height) // 2
    for x, lift in ((left + 1 - stride, stride < 0), (left + width - 4 + stride, stride > 0)):
        canvas.slab(x, top + height - 6, 3, 6 - lift, IRON, 0.3)
    canvas.slab(left, top + 8, width, height - 13, cloth, 0.6)
    canvas.box(left, top + height - 7, width, 1, WOOD[1])
    canvas.slab(6, top + 2, 8, 6, SKIN, 0.6)
    canvas.slab(5, top, 10, (height - 12) // 3, IRON if width > 10 else cloth, 0.6)
    canvas.box(11, top + 4, 2, 2, IRON[0])
    return canvas


def sheet(width: int, height: int, cloth: Ramp) -> Canvas:
    canvas = Canvas(3 * FRAME_WIDTH, FRAME_HEIGHT)
    for frame, stride in enumerate((0, 2, -1)):
        canvas.paste(fighter(width, height, cloth, stride), frame * FRAME_WIDTH, 0)
    return canvas


def ammo() -> Canvas:
    canvas = Canvas(16, 14)
    for x in (2, 6, 10):
        canvas.slab(x, 0, 4, 8, props.AUTUMN, 0.8)
    canvas.slab(0, 5, 16, 9, ground.GRASS, 0.3)
    return canvas.outlined(IRON[0])


def medkit() -> Canvas:
    canvas = Canvas(16, 14)
    canvas.box(0, 0, 16, 14, rgb("f0ece0"))
    canvas.box(6, 3, 4, 8, shade(ground.GRASS, 0.5))
    canvas.box(4, 5, 8, 4, shade(ground.GRASS, 0.5))
    return canvas.outlined(IRON[0])


def shop() -> Canvas:
    canvas = Canvas(40, 40)
    for x in (2, 35):
        canvas.slab(x, 8, 3, 32, WOOD, 0.4)
    canvas.slab(0, 28, 40, 12, WOOD, 0.6)
    canvas.paste(ammo(), 12, 14)
    for stripe in range(8):
        canvas.slab(5 * stripe, 0, 5, 10, props.AUTUMN, 0.5 + 0.4 * (stripe % 2))
    return canvas


def coin() -> Canvas:
    canvas = Canvas(14, 14)
    canvas.ball(7, 7, 7, 7, GOLD, 0.6)
    canvas.box(6, 4, 2, 6, GOLD[1])
    return canvas.outlined(GOLD[0])


def hook() -> Canvas:
    canvas = Canvas(16, 16)
    for step in range(13):
        turn = math.pi * step / 12
        canvas.slab(round(7 + 6 * math.cos(turn)), round(7 - 6 * math.sin(turn)), 2, 2, IRON, 0.9)
    canvas.slab(7, 0, 2, 10, IRON, 0.9)
    canvas.slab(6, 9, 4, 7, WOOD, 0.8)
    return canvas


def sparkle() -> Canvas:
    """Eight frames of stars that fly apart and shrink."""
    canvas = Canvas(8 * 48, 48)
    for frame in range(8):
        for star in range(10):
            reach, arm = (5 + 5.5 * math.sqrt(frame)) * (1 - 0.35 * (star % 2)), 3 - frame // 2
            x = round(48 * frame + 24 + reach * math.cos(math.tau * star / 10))
            y = round(24 + reach * math.sin(math.tau * star / 10))
            canvas.box(x - arm, y, 2 * arm + 1, 1, GOLD[3 + star % 2])
            canvas.box(x, y - arm, 1, 2 * arm + 1, GOLD[3 + star % 2])
    return canvas


def icon() -> Canvas:
    """The two flags back to back on a hill, with each pixel doubled."""
    small, canvas = Canvas(64, 64), Canvas(128, 128)
    small.box(0, 0, 64, 64, rgb("1b2340"))
    small.ball(32, 30, 22, 22, GOLD, 0.8)
    blue = props.flag(TEAMS["blue"])
    for x, y in blue.places():
        if blue.get(x, y)[3]:
            small.put(31 - x, 10 + y, blue.get(x, y))
    small.paste(props.flag(TEAMS["red"]), 32, 10)
    small.ball(32, 68, 44, 18, ground.GRASS, 0.45)
    for x, y in small.places():
        canvas.box(2 * x, 2 * y, 2, 2, small.get(x, y))
    return canvas


def pictures() -> dict[str, Canvas]:
    painted = {"ammo": ammo(), "medkit": medkit(), "shop": shop(), "sky": backdrops.sky(backdrops.DAY),
               "mountains": backdrops.mountains(backdrops.DAY), "coin": coin(), "hook": hook(),
               "sparkle": sparkle(), "icon": icon()}
    for colour, cloth in TEAMS.items():
        painted[f"{colour}-flag"] = props.flag(cloth)
        painted |= {f"{name}-{colour}": sheet(*size, cloth) for name, size in CLASSES.items()}
    for name, land in LANDS.items():
        painted |= {name: ground.terrain(land), f"{name}-hollow": ground.hollow(land)}
    return painted

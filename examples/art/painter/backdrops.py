"""The layers behind a level. Each repeats sideways."""
import math
import random
from dataclasses import dataclass

from canvas import Canvas, Color, Noise, Ramp, gradient, mix, oval, ramp, rgb, shade

WIDTH = 1280


@dataclass(frozen=True)
class Weather:
    sky: Ramp
    cloud: Ramp
    rock: Color
    snow: Color
    forest: Color
    sun: tuple[int, int]
    starry: bool = False


DAY = Weather(ramp("3a7bd0 62a5e6 9fd0f0 dcf0ee dcf0ee"), ramp("b3cfee d3e5f7 eef6fd ffffff"),
              rgb("52699f"), rgb("ffffff"), rgb("26685c"), (1010, 110))
DUSK = Weather(ramp("1d1f4a 4a3573 b45a7c f7a66e f7a66e"), ramp("f2a083 c9728a 8a5386 6a467f"),
               rgb("3b2f63"), rgb("ffc4ac"), rgb("252348"), (455, 235), starry=True)
DAWN = Weather(ramp("4f8fb8 8fc0c6 ecdcb0 fbcf9a fbcf9a"), ramp("d9b9b0 f0d3bd fdebd0 fffaea"),
               rgb("6f6a94"), rgb("fff3e0"), rgb("4d5f4a"), (790, 175))
AUTUMN = Weather(ramp("2f8f9d 62b7b4 b4dcc4 f2ecc8 f2ecc8"), ramp("b5d6cc d6e9d8 f1f6e6 fffffa"),
                 rgb("4f7886"), rgb("fffdf0"), rgb("7a5238"), (880, 130))


def sky(weather: Weather) -> Canvas:
    canvas = Canvas(WIDTH, 720, wraps=True)
    colors = gradient(weather.sky, 9)
    for x, y in canvas.places():
        canvas.put(x, y, shade(colors, y / 720, x, y, dither=1))
    dice = random.Random(3)
    for _ in range(170 if weather.starry else 0):
        x, y = dice.randrange(WIDTH), int(dice.triangular(0, 260, 0))
        canvas.put(x, y, mix(shade(colors, y / 720), rgb("ffffff"), dice.choice((0.35, 0.8))))
    for radius, share in ((74, 0.08), (54, 0.12), (40, 0.25), (30, 1.0)):
        for x, y, _light in oval(*weather.sun, radius, radius):
            canvas.put(x, y, mix(canvas.get(x, y), rgb("fff8dc"), share))
    return canvas


def clouds(weather: Weather) -> Canvas:
    canvas = Canvas(WIDTH, 300, wraps=True)
    dice = random.Random(11)
    for left, base, length in ((40, 130, 190), (330, 70, 110), (470, 230, 150), (680, 120, 230),
                               (1040, 200, 170), (1170, 64, 80), (220, 270, 90), (880, 280, 100)):
        for size, light in ((1.0, 0.75), (0.55, 0.6)):
            for offset in range(0, length, 13):
                swell = math.sin(math.pi * (offset + 8) / (length + 16))
                radius = (5 + swell * length * dice.uniform(0.07, 0.16)) * size + 2
                for x, y, lit in oval(left + offset, base - radius * 0.55, radius * 1.3, radius):
                    if y < base:
                        underside = max(0.0, 1 - (base - y) / 9)
                        canvas.put(x, y, shade(weather.cloud, light + 0.3 * lit - 0.5 * underside))
    return canvas


def mountains(weather: Weather) -> Canvas:
    canvas = Canvas(WIDTH, 360, wraps=True)
    haze, noise, dice = weather.sky[-1], Noise(5), random.Random(8)
    for distance, peaks, highest in ((0.62, 7, 50), (0.3, 5, 10)):
        rock, snow = mix(weather.rock, haze, distance), mix(weather.snow, haze, distance)
        faces = [gradient([color, haze], 10) for color in
                 (rock, mix(rock, snow, 0.24), mix(rock, snow, 0.55), snow)]
        for peak in range(peaks):
            centre = int((peak + dice.uniform(0, 0.6)) * WIDTH / peaks)
            top, spread = highest + dice.randrange(90), dice.uniform(1.0, 1.45)
            for y in range(top, canvas.height):
                drop = y - top
                left, spine, right = (side * drop * spread + min(1, drop / 30) * (
                    18 * noise(y / 26, peak * 7 + side * 2) + 4 * noise(y / 6, peak * 5 + side * 3))
                    for side in (-1, 0, 1))
                for x in range(round(left), round(right) + 1):
                    gully = noise(x / (drop + 25) * 9 + peak * 9, y / 38) + 0.3 * noise(x / 5, y / 7)
                    is_lit = gully < 0.55 if x < spine + drop * 0.12 else gully < -0.7
                    is_snow = y < 100 + 26 * gully + top * 0.35
                    canvas.put(centre + x, y, shade(faces[2 * is_snow + is_lit], (y - 110) / 300, x, y, 1))
    return canvas


def forest(weather: Weather) -> Canvas:
    canvas = Canvas(WIDTH, 340, wraps=True)
    haze, dice = weather.sky[-1], random.Random(2)
    for row, (distance, level, tallest) in enumerate(((0.62, 60, 20), (0.42, 110, 32), (0.2, 165, 48))):
        dark = mix(weather.forest, haze, distance)
        lit, mist = mix(dark, haze, 0.12), gradient([dark, mix(dark, haze, 0.3)], 5)
        for x in range(WIDTH):
            turn = x / WIDTH * math.tau
            top = round(level + 20 * math.sin(2 * turn + row * 2) + 9 * math.sin(5 * turn + row * 5))
            for y in range(top, canvas.height):
                canvas.put(x, y, shade(mist, (y - top - 10) / 70, x, y, 1))
            if dice.random() < (0.5 + 0.6 * math.sin(4 * turn + row)) * 5 / tallest:
                height = round(tallest * dice.uniform(0.55, 1))
                for down in range(height + 4):
                    half = round(down * 0.2 + down % (tallest // 6) * 0.45)
                    canvas.box(x - half, top - height + down, 2 * half + 1, 1, dark)
                    canvas.box(x - half, top - height + down, half * (down < height - 3), 1, lit)
    return canvas

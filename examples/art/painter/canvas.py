# mypy: disable-error-code="import"
"""Pixels, colours and noise for the other painters."""
import math
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from PIL import Image

Color = tuple[int, int, int, int]
Ramp = Sequence[Color]
CLEAR: Color = (0, 0, 0, 0)
BAYER = (0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5)


def rgb(code: str) -> Color:
    red, green, blue = bytes.fromhex(code)
    return red, green, blue, 255


def ramp(codes: str) -> list[Color]:
    """Colours from dark to light."""
    return [rgb(code) for code in codes.split()]


def mix(a: Color, b: Color, share: float) -> Color:
    red, green, blue, alpha = (round(x + (y - x) * share) for x, y in zip(a, b))
    return red, green, blue, alpha


def gradient(stops: Ramp, steps_between: int) -> list[Color]:
    pairs = zip(stops, stops[1:])
    return [mix(a, b, step / steps_between) for a, b in pairs for step in range(steps_between)] + [stops[-1]]


def shade(colors: Ramp, light: float, x: int = 0, y: int = 0, dither: float = 0) -> Color:
    """The ramp's colour for a light from 0 to 1."""
    place = light * (len(colors) - 1) + dither * (BAYER[y % 4 * 4 + x % 4] / 16 - 0.5)
    return colors[max(0, min(len(colors) - 1, round(place)))]


class Noise:
    """Smooth values from -1 to 1 that change over about one unit."""

    def __init__(self, seed: int) -> None:
        dice = random.Random(seed)
        self.rows = [[dice.uniform(-1, 1) for _ in range(64)] for _ in range(64)]

    def __call__(self, x: float, y: float = 0) -> float:
        column, row = math.floor(x), math.floor(y)
        u, v = x - column, y - row
        u, v = u * u * (3 - 2 * u), v * v * (3 - 2 * v)
        upper, lower = self.rows[row % 64], self.rows[(row + 1) % 64]
        left, right = column % 64, (column + 1) % 64
        top = upper[left] + (upper[right] - upper[left]) * u
        return top + (lower[left] + (lower[right] - lower[left]) * u - top) * v


def oval(x: float, y: float, half_width: float, half_height: float) -> Iterator[tuple[int, int, float]]:
    """The pixels of an ellipse, each with its light from -1 to 1 as on a ball lit from the top left."""
    for row in range(math.floor(y - half_height), math.ceil(y + half_height)):
        for column in range(math.floor(x - half_width), math.ceil(x + half_width)):
            u, v = (column + 0.5 - x) / half_width, (row + 0.5 - y) / half_height
            if u * u + v * v <= 1:
                yield column, row, -0.55 * u - 0.8 * v


class Canvas:
    """With `wraps`, what leaves one side comes in at the other, so the picture can repeat."""

    def __init__(self, width: int, height: int, wraps: bool = False) -> None:
        self.width, self.height, self.wraps = width, height, wraps
        self.pixels = [CLEAR] * (width * height)

    def places(self) -> Iterator[tuple[int, int]]:
        return ((x, y) for y in range(self.height) for x in range(self.width))

    def get(self, x: int, y: int) -> Color:
        return self.pixels[y * self.width + x] if 0 <= x < self.width and 0 <= y < self.height else CLEAR

    def put(self, x: int, y: int, color: Color) -> None:
        if (self.wraps or 0 <= x < self.width) and 0 <= y < self.height:
            self.pixels[y * self.width + x % self.width] = color

    def box(self, x: int, y: int, width: int, height: int, color: Color) -> None:
        for row in range(y, y + height):
            for column in range(x, x + width):
                self.put(column, row, color)

    def slab(self, x: int, y: int, width: int, height: int, colors: Ramp, light: float) -> None:
        """A box with a lit top and left edge, and a shaded bottom and right one."""
        self.box(x, y, width, height, shade(colors, light - 0.22))
        self.box(x, y, width - 1, height - 1, shade(colors, light + 0.2))
        self.box(x + 1, y + 1, width - 2, height - 2, shade(colors, light))

    def ball(self, x: float, y: float, half_width: float, half_height: float, colors: Ramp,
             light: float = 0.55) -> None:
        for column, row, lit in oval(x, y, half_width, half_height):
            self.put(column, row, shade(colors, light + 0.36 * lit))

    def paste(self, other: "Canvas", left: int, top: int) -> None:
        for x, y in other.places():
            if other.get(x, y) != CLEAR:
                self.put(left + x, top + y, other.get(x, y))

    def outlined(self, color: Color) -> "Canvas":
        """Recolours the pixels that border on nothing."""
        sides = ((1, 0), (-1, 0), (0, 1), (0, -1))
        for x, y in self.places():
            if self.get(x, y) != CLEAR and any(self.get(x + u, y + v) == CLEAR for u, v in sides):
                self.put(x, y, color)
        return self

    def save(self, path: Path) -> None:
        """With a palette, which makes the file a third of the size."""
        palette = {color: index for index, color in enumerate(sorted(set(self.pixels)))}
        image = Image.frombytes("P", (self.width, self.height), bytes(palette[p] for p in self.pixels))
        image.putpalette([channel for color in palette for channel in color[:3]])
        image.save(path, optimize=True, transparency=bytes(color[3] for color in palette))

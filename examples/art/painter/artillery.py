"""The pictures of the game in examples/artillery."""
import math
import random

import backdrops
from canvas import Canvas, Noise, Ramp, gradient, mix, ramp, rgb, shade
from tiles import IRON, WOOD

RED = ramp("5c1a1a 9c2c24 d04c34 f08860")
FLAME = ramp("c8341c f07c20 fcc440 fff4b0")
SURF = ramp("2f78c0 6ab8ec c4ecfc ffffff")
EVENING = backdrops.Weather(ramp("27356e 40488c 7460a4 d08498 fdc488"), ramp("f7b79a eda0a0 c98aa6 a87ca8"),
                            rgb("6b5a94"), rgb("ffe0b8"), rgb("4a4f8e"), (700, 680), starry=True)
#: The shade, the cloth and the light of each squad.
SQUADS = [ramp("1f4fa8 3f86f0 8cc0ff"), ramp("a02830 ec5048 ffa088"), ramp("a87410 f4bc28 ffe884"),
          ramp("2c7a3c 52c060 a8ec98")]
#: For the pictures that are drawn in letters. The digits are a squad's colours.
INKS = {"#": IRON[0], "i": IRON[2], "I": IRON[4], "w": rgb("ffffff"), "g": rgb("c4cce0"), "s": rgb("fbd0a4"),
        "S": rgb("e09c74"), "r": RED[1], "R": RED[2], "o": rgb("4c6a2c"), "O": rgb("80a844"), "b": WOOD[2],
        "B": WOOD[5], "y": FLAME[2], "f": FLAME[1]}

SAILOR = """
    ....######....  ...#wwwwww#...  ..#wwwwwwwg#..  ..#11222222#..  .1##########..  1.#Sssssss#...
    ..#Sss#ss#s#..  ..#Sss#ss#s#..  ..#SsssssssS#.  ...#Ssssrs##..  ...##SSsss#...  ..#1222332#...
    .#133333332#..  .#122222222#..  .#133333333#..  .#122222222#..  ..#iiiyiii#..."""
LEGS = ["..#ii###ii#...  ..#ii#.#ii#...  ..#####.####..", ".#ii####ii#...  #ii#...#iii#..  .###....####..",
        "...#iiiii#....  ....#iii#.....  ....######....", ".#iii###iii#..  .####...#####.  .............."]
WEAPONS = {
    "bazooka": """........##........  ##.....#II#....###  #o#############RR#  #oOOOOOOOOOOOOORR#
                  #oooooooooooooorr#  ##################  .......#i#........  .......###........""",
    "grenade": "..###I..  ..#i#.I.  .#####..  #OwOOo#.  #OOOoo#.  #OOOoo#.  #ooooo#.  .#####..",
    "cluster": "..###y..  ..#i#.y.  .#####..  #RwRRr#.  #yyyyf#.  #RRRrr#.  #rrrrr#.  .#####..",
    "rope": """.........##...  .####....#I#..  #BbBb#....#I#.  #b##B#####II##  #B##bIIIIIIII#
               #bBbB#####II##  .####.....#I#.  .........#I#..  .........##...""",
    "girder": """##############  #RRRRRRRRRRRR#  #r##rr##rr##r#  #r##rr##rr##r#  #RRRRRRRRRRRR#
                 ##############""",
    "mine": "...#RR#...  ..######..  .#IIiiii#.  #IIiiiiii#  #iiiiiiii#  ##########",
    "airstrike": """.R......  .#......  .#......  #######.  #OOOOo#.  #Oyyyo#.  #OOOOo#.  #O#O#o#.
                    #OOOOo#.  #######.""",
}
SHOTS = {"bomb": "##...####...  #R###IIII##.  .#RiiiiiiiR#  #R###iiii##.  ##...####...",
         "napalm": "...ff.  rffyyf  rffyyf  ...ff."}
GHOST = """
    ...yyyyyy...  ............  ....wwww....  ..wwwwwwww..  .wwwwwwwwwg.  .ww##ww##wg.  .ww##ww##wg.
    wwwwwwwwwwgg  wwwww##wwwgg  .wwwwwwwwwg.  .wwwwwwwwgg.  .wwwwwwwwgg.  .ww.www.wgg.  .w...w...g.."""


def lettered(rows: str, cloth: Ramp = ()) -> Canvas:
    """A word for each row of pixels, in which a dot is clear."""
    inks = INKS | {str(number): color for number, color in enumerate(cloth, 1)}
    canvas = Canvas(len(rows.split()[0]), len(rows.split()))
    for y, row in enumerate(rows.split()):
        for x, letter in enumerate(row):
            if letter != ".":
                canvas.put(x, y, inks[letter])
    return canvas


def sailor(cloth: Ramp) -> Canvas:
    """He stands, breathes, takes two steps and jumps."""
    canvas = Canvas(5 * 14, 20)
    for frame, (legs, stoop) in enumerate(((0, 0), (0, 1), (1, 1), (2, 0), (3, 0))):
        canvas.paste(lettered(LEGS[legs]), 14 * frame, 17)
        canvas.paste(lettered(SAILOR, cloth), 14 * frame, stoop)
    return canvas


def ghost() -> Canvas:
    """It rises, and thins out."""
    canvas, shape = Canvas(16 * 20, 96), lettered(GHOST)
    for frame in range(16):
        for x, y in shape.places():
            red, green, blue, alpha = shape.get(x, y)
            if alpha:
                canvas.put(20 * frame + 4 + round(3 * math.sin(frame * 0.8)) + x, 42 - frame * 5 // 2 + y,
                           (red, green, blue, min(220, 30 * (16 - frame))))
    return canvas


def splash() -> Canvas:
    canvas = Canvas(10 * 48, 80)
    for frame in range(10):
        dice, time = random.Random(4), (frame + 1) / 10.5
        for _ in range(26):
            side, size = dice.uniform(-1, 1), dice.uniform(1.5, 3.5) * (1.1 - 0.6 * time)
            height = dice.uniform(14, 36) * (1 - 0.6 * abs(side)) * 4 * time * (1 - time)
            canvas.ball(48 * frame + 24 + side * (6 + 15 * time), 40 - height, size, size, SURF, 0.75)
    return canvas


def crosshair() -> Canvas:
    canvas = Canvas(25, 25)
    for x, y in canvas.places():
        reach = math.hypot(x - 12, y - 12)
        if 7 < reach < 9.5 or (12 in (x, y) and reach > 3):
            canvas.put(x, y, rgb("ffffff") if 12 in (x, y) else RED[2])
    return canvas


def horizon() -> Canvas:
    """Far islands, and the sea before them."""
    canvas, noise, dice = Canvas(backdrops.WIDTH, 360, wraps=True), Noise(2), random.Random(6)
    haze, level = EVENING.sky[-1], 90
    for middle, reach, height, distance in ((150, 170, 50, 0.55), (830, 120, 36, 0.55), (1020, 150, 78, 0.3),
                                            (300, 70, 30, 0.25), (1190, 50, 20, 0.2)):
        for x in range(middle - reach, middle + reach):
            rise = round(height * (1 - abs(x - middle) / reach) * (1 + 0.3 * noise(x / 24, middle)))
            canvas.box(x, level - rise, 1, rise, mix(EVENING.rock, haze, distance))
    water = gradient([mix(EVENING.forest, haze, 0.6), mix(EVENING.forest, haze, 0.15), EVENING.forest], 7)
    for x, y in canvas.places():
        if y >= level:
            canvas.put(x, y, shade(water, (y - level) / 200, x, y, dither=1))
    for _ in range(420):
        depth = int(dice.triangular(1, 200, 1))
        glint = mix(shade(water, depth / 200), EVENING.snow, dice.choice((0.2, 0.45)))
        canvas.box(dice.randrange(canvas.width), level + depth, 4 + dice.randrange(6 + depth // 6), 1, glint)
    return canvas


def icon() -> Canvas:
    """A sailor with the water at his feet, at twice his size."""
    small, canvas = Canvas(32, 32), Canvas(64, 64)
    for x, y in small.places():
        small.put(x, y, shade(gradient(EVENING.sky[2:], 4), y / 24))
    small.ball(25, 22, 5, 5, [FLAME[3]])
    small.ball(15, 31, 12, 8, WOOD)
    small.paste(lettered(SAILOR + " " + LEGS[0], SQUADS[0]), 7, 4)
    small.paste(lettered(WEAPONS["bazooka"]), 8, 14)
    for x in range(32):
        top = round(27.5 + math.sin(x * 0.8))
        small.box(x, top, 1, 8, SURF[0])
        small.put(x, top, SURF[2])
    for x, y in canvas.places():
        if math.hypot(max(0, abs(x - 31.5) - 22), max(0, abs(y - 31.5) - 22)) < 10:
            canvas.put(x, y, small.get(x // 2, y // 2))
    return canvas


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
            "sky": backdrops.sky(EVENING), "clouds": backdrops.clouds(EVENING),
            **{f"sailor-{team}": sailor(cloth) for team, cloth in enumerate(SQUADS, 1)},
            **{f"held-{name}": lettered(rows) for name, rows in WEAPONS.items()},
            **{name: lettered(rows) for name, rows in SHOTS.items()},
            **{paint.__name__: paint()
               for paint in (barrel, supplies, parachute, mine, fire, ghost, splash, crosshair,
                             horizon, icon)}}

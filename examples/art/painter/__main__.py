"""Paints every picture of the example levels: python3 examples/art/painter (needs Pillow)."""
from pathlib import Path

import artillery
import backdrops
import flags
import ground
import mine
import props
import tiles

EXAMPLES = Path(__file__).resolve().parents[2]

LEVELS = {
    "demo": (backdrops.DAY, ground.Land(
        1280, 720, [(0, 440), (40, 452), (170, 410), (400, 560), (780, 560), (880, 520), (1210, 520),
                    (1280, 470)],
        islands=[(400, 290, 80, 54), (770, 270, 60, 44)], caves=[(170, 570, 84, 30), (250, 600, 60, 22)])),
    "hills": (backdrops.DAWN, ground.Land(
        1920, 720, [(0, 500), (210, 400), (250, 400), (520, 560), (600, 545), (680, 555), (940, 340),
                    (980, 340), (1240, 560), (1330, 540), (1410, 565), (1670, 410), (1710, 410), (1920, 510)],
        islands=[(590, 270, 74, 52), (1340, 250, 84, 58)],
        caves=[(960, 520, 110, 38), (1050, 565, 80, 26), (230, 570, 70, 26), (1690, 580, 76, 28)])),
    "castle": (backdrops.DUSK, ground.Land(
        1280, 720, [(0, 520), (90, 540), (180, 540), (300, 600), (420, 580), (1160, 580), (1280, 540)],
        caves=[(760, 655, 110, 20)])),
    "seesaws": (backdrops.AUTUMN, ground.Land(
        1280, 720, [(0, 560), (110, 600), (1170, 600), (1280, 560)],
        islands=[(170, 330, 90, 56), (1110, 330, 90, 56)])),
}


def main() -> None:
    art = EXAMPLES / "art"
    tiles.sheet().save(art / "tiles.png")
    for name, picture in props.pictures().items():
        picture.save(art / f"{name}.png")
    for name, picture in flags.pictures().items():
        picture.save(EXAMPLES / "flags" / "art" / f"{name}.png")
    for name, picture in artillery.pictures().items():
        picture.save(EXAMPLES / "artillery" / "art" / f"{name}.png")
    for name, picture in mine.pictures().items():
        picture.save(EXAMPLES / "mine" / "art" / f"{name}.png")
    mine.sand_pocket().save(EXAMPLES / "demo" / "sand.png")
    for name, (weather, land) in LEVELS.items():
        for paint in (backdrops.sky, backdrops.clouds, backdrops.mountains, backdrops.forest):
            paint(weather).save(EXAMPLES / name / f"{paint.__name__}.png")
        ground.terrain(land).save(EXAMPLES / name / "terrain.png")
        ground.hollow(land).save(EXAMPLES / name / "hollow.png")


if __name__ == "__main__":
    main()

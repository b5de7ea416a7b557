"""Synthesises the examples' sounds: python3 examples/art/sounds.py [GAME...] (Ogg files need ffmpeg).

A sound is a list of samples from -1 to 1. Each game has a function that gives its sounds by file name,
and they are written to examples/GAME/sounds.
"""
import math
import random
import struct
import subprocess
import sys
import wave
from collections.abc import Callable
from pathlib import Path

RATE = 22050
Sound = list[float]
Shape = Callable[[float], float]


def sine(turns: float) -> float:
    return math.sin(math.tau * turns)


def bell(turns: float) -> float:
    return 0.7 * sine(turns) + 0.2 * sine(2.76 * turns) + 0.1 * sine(5.4 * turns)


def reed(turns: float) -> float:
    """A square wave without its harshest overtones."""
    return sum(sine(n * turns) / n for n in (1, 3, 5))


def brass(turns: float) -> float:
    return 0.6 * sum(sine(n * turns) / n for n in range(1, 7))


def faded(sound: Sound, decay: float, attack_s: float = 0.004) -> Sound:
    """It falls to e^-decay of its strength, and both ends are ramped so that they do not click."""
    count = len(sound)
    return [value * math.exp(-decay * i / count) * min(1, i / (attack_s * RATE), (count - i) / (0.01 * RATE))
            for i, value in enumerate(sound)]


def glide(from_hz: float, to_hz: float, seconds: float) -> list[float]:
    count = round(seconds * RATE)
    return [from_hz * math.pow(to_hz / from_hz, i / count) for i in range(count)]


def tone(from_hz: float, to_hz: float, seconds: float, shape: Shape = sine, decay: float = 4) -> Sound:
    sound, turns = [], 0.0
    for hz in glide(from_hz, to_hz, seconds):
        turns += hz / RATE
        sound.append(shape(turns))
    return faded(sound, decay)


def noise(from_hz: float, to_hz: float, seconds: float, decay: float = 4, attack_s: float = 0.004) -> Sound:
    """A hiss about a pitch, which should stay under 4,000 Hz for the filter to be stable."""
    sound, dice, low, band = [], random.Random(1), 0.0, 0.0
    for hz in glide(from_hz, to_hz, seconds):
        step = 2 * math.sin(math.pi * hz / RATE)
        low += step * band
        band += step * (dice.uniform(-1, 1) - low - 0.7 * band)
        sound.append(0.6 * band / math.sqrt(step))
    return faded(sound, decay, attack_s)


def mix(*parts: tuple[float, float, Sound]) -> Sound:
    """Each part is its start in seconds, its gain and its sound."""
    sound = [0.0] * max(round(start * RATE) + len(part) for start, _, part in parts)
    for start, gain, part in parts:
        for i, value in enumerate(part, round(start * RATE)):
            sound[i] += gain * value
    return sound


def tune(notes: str, beat_s: float, shape: Shape = brass, decay: float = 1.5) -> Sound:
    """Such as "C5 F#5 - G5:3", where a dash is a rest and the last note lasts three beats."""
    parts, start = [], 0.0
    for note in notes.split():
        name, _, beats = note.partition(":")
        seconds = beat_s * float(beats or 1)
        if name != "-":
            semitone = "C.D.EF.G.A.B".index(name[0]) + name.count("#") + 12 * int(name[-1])
            hz = 440 * math.pow(2, (semitone - 57) / 12)
            parts.append((start, 1.0, tone(hz, hz, seconds, shape, decay)))
        start += seconds
    return mix(*parts)


def level(peak: float, sound: Sound) -> Sound:
    """Scaled to that peak."""
    gain = peak / max(abs(value) for value in sound)
    return [gain * value for value in sound]


def artillery() -> dict[str, Sound]:
    bubbles = [(0.12 + 0.07 * n, 0.25, tone(hz, 2 * hz, 0.06)) for n, hz in enumerate((420, 300, 520, 360))]
    return {
        "turn.wav": level(0.45, tune("G5 C6:3", 0.11, bell, 3)),
        "tick.wav": level(0.35, tone(1250, 1100, 0.05, bell)),
        "click.wav": level(0.3, tone(700, 900, 0.04, reed)),
        "charge.wav": level(0.2, tone(300, 360, 0.09, reed, 1)),
        "launch.wav": level(0.7, mix((0, 1, tone(170, 50, 0.18)), (0, 0.9, noise(500, 2400, 0.55)))),
        "throw.wav": level(0.4, noise(600, 1800, 0.22, 2, 0.08)),
        "rope.wav": level(0.4, mix((0, 1, noise(3000, 1200, 0.1)), (0.08, 0.6, tone(240, 180, 0.2, reed)))),
        "girder.wav": level(0.55, mix((0, 1, tone(310, 305, 0.5, bell)),
                                      (0, 0.6, tone(467, 460, 0.3, bell)))),
        "beep.wav": level(0.3, tune("A6 - - A6 - - A6 - A6 - A6 A6 A6 A6", 0.1, sine, 2)),
        "plane.wav": level(0.55, mix((0, 1, noise(1300, 250, 1.4, 2, 0.5)),
                                     (0.2, 0.15, tone(2200, 700, 1.1)))),
        "splash.wav": level(0.6, mix((0, 1, noise(2600, 500, 0.55, 4, 0.02)), *bubbles)),
        "supplies.wav": level(0.45, tune("C5 E5 G5 C6:3", 0.07, bell, 2)),
        "victory.ogg": level(0.6, mix((0, 1, tune("G4 G4 G4 C5:3 G4 C5 E5:3 C5 E5 G5:8", 0.11)),
                                      (0, 0.6, tune("-:3 E4:3 -:2 G4:3 -:2 C5:8", 0.11)),
                                      (0, 0.7, tune("-:3 C3:5 G3:5 C3:8", 0.11, reed)))),
        "defeat.ogg": level(0.5, mix((0, 1, tune("G4:2 F4:2 D#4:2 D4:2 C4:7", 0.13)),
                                     (0, 0.7, tune("C3:4 G2:4 C3:7", 0.13, reed)))),
    }


def flags() -> dict[str, Sound]:
    return {
        "rifle.wav": level(0.55, mix((0, 1, noise(3600, 900, 0.25, 7)), (0, 0.7, tone(260, 70, 0.1)))),
        "shotgun.wav": level(0.65, mix((0, 1, noise(1600, 250, 0.3, 5)), (0, 1, tone(130, 45, 0.15)),
                                       (0.38, 0.3, noise(2800, 2200, 0.04)),
                                       (0.48, 0.3, noise(1900, 1500, 0.05)))),
        "hook.wav": level(0.35, mix((0, 1, noise(1200, 3400, 0.1, 1)),
                                    (0.09, 1, tone(980, 960, 0.15, bell)))),
        "empty.wav": level(0.25, noise(2600, 1800, 0.03)),
        "pickup.wav": level(0.35, tone(440, 1100, 0.16, reed, 2)),
        "coin.wav": level(0.35, tune("D6 A6:4", 0.06, bell, 3)),
        "taken.wav": level(0.45, tune("D4 F#4 A4 D5:3", 0.08)),
        "alarm.wav": level(0.35, tune("A4 F4 A4 F4", 0.14, reed, 0.5)),
        "returned.wav": level(0.4, tune("A5 F#5 D5:3", 0.09, bell, 2)),
        "captured.ogg": level(0.55, mix((0, 1, tune("A4 A4 D5:2 A4 D5 F#5:6", 0.09)),
                                        (0, 0.6, tune("D3:4 A3:2 D4:6", 0.09, reed)))),
        "victory.ogg": level(0.55, mix((0, 1, tune("-:9 D5:2 E5 F#5:2 D5 G5:2 F#5 E5:2 A5:9", 0.12)),
                                       (0, 0.7, tune("-:9 D3:6 G3:3 A3:2 D4:9", 0.12, reed)))),
        "defeat.ogg": level(0.45, mix((0, 1, tune("-:5 A4:3 G4 F4:2 E4:2 D4:8", 0.14)),
                                      (0, 0.7, tune("-:5 D3:4 A2:4 D3:8", 0.14, reed)))),
    }


def mine() -> dict[str, Sound]:
    return {
        "ore.wav": level(0.4, tune("E6 B6:3", 0.05, bell, 3)),
        "made.wav": level(0.5, mix((0, 1, tone(880, 870, 0.15, bell)), (0.14, 1, tone(880, 870, 0.15, bell)),
                                   (0.28, 0.8, tune("G5 D6:3", 0.07, bell, 2)))),
        "place.wav": level(0.6, mix((0, 1, tone(190, 90, 0.1)), (0, 0.5, noise(900, 300, 0.08)))),
        "refuse.wav": level(0.25, tune("D3 A2:2", 0.06, reed)),
        "bite.wav": level(0.5, mix((0, 1, noise(2400, 900, 0.06)), (0.07, 1, noise(1800, 500, 0.09)))),
        "drill.wav": level(0.35, mix((0, 1, tone(62, 66, 0.3, brass, 0.2)),
                                     (0, 0.4, noise(700, 900, 0.3, 0.2, 0.02)))),
        "lift.wav": level(0.4, mix((0, 0.6, noise(300, 2000, 0.4, 1, 0.1)),
                                   (0.35, 1, tone(1320, 1315, 0.3, bell)))),
    }


GAMES = [artillery, flags, mine]


def save(sound: Sound, path: Path) -> None:
    samples = struct.pack(f"<{len(sound)}h", *(round(32767 * max(-1, min(1, value))) for value in sound))
    path.parent.mkdir(exist_ok=True)
    if path.suffix == ".ogg":
        command = f"ffmpeg -v error -y -f s16le -ar {RATE} -i - -c:a libvorbis -bitexact".split()
        subprocess.run([*command, str(path)], input=samples, check=True)
        return
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, RATE, len(sound), "NONE", ""))
        file.writeframes(samples)


if __name__ == "__main__":
    for game in GAMES:
        if game.__name__ in (sys.argv[1:] or [game.__name__]):
            for file_name, made in game().items():
                save(made, Path(__file__).resolve().parents[1] / game.__name__ / "sounds" / file_name)

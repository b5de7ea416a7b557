#!/usr/bin/env python3
"""Has eight bots play examples/mine for an hour of ticks, at full speed, and kills it every few seconds.

Each run goes on from what the last had written when it was killed, and so does a server at the end. It
fails if one does not go on exactly, if the rules fail, or if pieces, time or memory do not level off.
usage: mine_hour.py [FOLDER_OF_PROGRAMS [MINUTES]]    (build/bin, and 60)
"""
import json
import os
import random
import resource
import shutil
import signal
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NoReturn

ROOT = Path(__file__).resolve().parents[2]
BOTS = ROOT / "examples" / "mine" / "bots.toml"
PROGRAMS = Path(sys.argv[1]) if len(sys.argv) > 1 else ROOT / "build" / "bin"
TICKS = 3600 * int(sys.argv[2] if len(sys.argv) > 2 else 60)
WORK = Path(tempfile.mkdtemp())


@dataclass
class Leg:
    tick: int
    ms_a_tick: float
    megabytes: float
    pieces: int


def fail(cause: str) -> NoReturn:
    sys.exit(f"mine_hour: FAILED: {cause}. The files are in {WORK}")


def play(command: list[Any], kill_after_s: float | None = None,
         cpu_s: int | None = None) -> tuple[str, float, float]:
    """Gives its output, its seconds of CPU and its peak megabytes. Its log must not tell of a loss."""
    with open(WORK / "out", "w") as out, open(WORK / "log", "w") as log:
        child = subprocess.Popen([PROGRAMS / command[0], *map(str, command[1:])], stdout=out, stderr=log)
    if cpu_s is not None:  # At this limit the system kills it, however busy the machine is.
        resource.prlimit(child.pid, resource.RLIMIT_CPU, (cpu_s, cpu_s))
    if kill_after_s is not None:
        time.sleep(kill_after_s)
        os.kill(child.pid, signal.SIGKILL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    said = (WORK / "log").read_text()
    tells_of_loss = any(words in said for words in ("traceback", "afresh", "goes on with changes"))
    if child.returncode not in (0, -signal.SIGKILL) or tells_of_loss:
        fail(f"{command[0]} ended with {child.returncode}: {said}")
    return (WORK / "out").read_text(), usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def last_tick(file: Path) -> int:
    return int(json.loads(play(["rubble-replay", "info", file, "--json"])[0])["ticks"])


def play_legs() -> tuple[list[Leg], Path]:
    legs: list[Leg] = []
    scenario, tick, resuming_s, dice = BOTS, 0, 0.0, random.Random(1)
    while tick < TICKS:
        recording = WORK / f"{len(legs) % 2}.rubble"
        _, seconds, megabytes = play(
            ["rubble-replay", "run", scenario, "--ticks", TICKS, "--record", recording, "--overwrite",
             "--checkpoint-every", 20], cpu_s=dice.randint(8, 16))
        began, tick = tick, last_tick(recording)
        if tick <= began:
            fail(f"the match got no further than tick {began}")
        ms_a_tick = 1000 * (seconds - resuming_s) / (tick - began)
        scenario = WORK / BOTS.name  # The level takes its name from the file.
        scenario.write_text(f"include = ['{BOTS.with_name('mine.toml')}']\ncheckpoint = '{recording}'\n")
        text, resuming_s, _ = play(["rubble-replay", "run", scenario, "--ticks", tick, "--json"])
        state = json.loads(text)
        seen = json.loads(play(["rubble-client", recording, "--headless", "--tick", tick, "--json"])[0])
        if state["hash"] != seen["hash"] or len(state["players"]) != 8:
            fail(f"the match at tick {tick} came back as another")
        legs.append(Leg(tick, ms_a_tick, megabytes, len(state["pieces"])))
        print(f"minute {tick / 3600:4.1f}: {ms_a_tick:.2f} ms a tick, {megabytes:.0f} MB,"
              f" {len(state['pieces'])} pieces", flush=True)
    return legs, recording


def check_server(recording: Path) -> None:
    save = Path(shutil.copy(recording, WORK / "world.rubble"))
    tick = last_tick(save)
    for _ in range(2):
        play(["rubble-server", BOTS, "--save", save, "--listen", "127.0.0.1:0"], 8)
        began, tick = tick, last_tick(save)
        if not began < tick <= began + 8 * 60:
            fail(f"a server that was killed went from tick {began} to {tick}")


def main() -> None:
    legs, recording = play_legs()
    # The first third is for warming up, and the last run may be too short to time.
    middle = [leg for leg in legs if TICKS / 3 < leg.tick <= 2 * TICKS / 3]
    last = [leg for leg in legs[:-1] if leg.tick > 2 * TICKS / 3]
    if not middle or not last:
        fail("there were too few runs to compare; give it more minutes")
    for measure, factor, slack in (("pieces", 1.5, 10), ("ms_a_tick", 1.5, 0.05), ("megabytes", 1.2, 4)):
        then, now = (statistics.median(getattr(leg, measure) for leg in part) for part in (middle, last))
        if now > factor * then + slack:
            fail(f"{measure} grew from {then:.2f} to {now:.2f}")
    check_server(recording)
    print(f"mine_hour: passed, with {len(legs) + 1} kills")
    shutil.rmtree(WORK)


if __name__ == "__main__":
    main()

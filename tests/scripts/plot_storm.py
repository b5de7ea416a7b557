#!/usr/bin/env python3
"""Draws docs/images/storm.svg: rubble-bench --json storm storm-slow-baselines | plot_storm.py > FILE"""

import json
import math
import re
import sys

COLORS = ["#1b7f3b", "#1f63c6", "#c77700", "#b3261e", "#6b3fa0", "#777777", "#00838f"]


def x_of(blocks: float) -> float:
    return 70 + 400 * math.log10(blocks / 1008)


def y_of(ms: float) -> float:
    return 260 - 60 * math.log10(ms * 10)


def text(x: float, y: float, words: str, anchor: str = "start", color: str = "#333333") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{color}">{words}</text>'


def rule(ms: float, style: str) -> str:
    return f'<path d="M60 {y_of(ms):.0f}H480" {style}/>'


def main() -> None:
    solvers: dict[str, list[tuple[float, float]]] = {}
    for result in json.load(sys.stdin)["results"]:
        if found := re.fullmatch(r"(.*), (\d+) blocks: mean", result["name"]):
            solvers.setdefault(found[1], []).append((x_of(int(found[2])), y_of(result["value"])))

    print('<svg xmlns="http://www.w3.org/2000/svg" width="680" height="340"')
    print('     font-family="sans-serif" font-size="13"><rect width="680" height="340" fill="white"/>')
    for ms in (0.1, 1, 10, 100, 1000):
        print(rule(ms, 'stroke="#dddddd"'), text(56, y_of(ms) + 4, f"{ms:g} ms", "end"))
    print(rule(1000 / 60, 'stroke="#333333" stroke-dasharray="4"'))
    print(text(74, y_of(1000 / 60) - 4, "one tick"))
    for blocks in (1008, 5040, 10080):
        print(text(x_of(blocks), 320, f"{blocks:,} blocks", "middle"))
    ranked = sorted(solvers.items(), key=lambda solver: -solver[1][-1][1])
    for row, ((name, points), color) in enumerate(zip(ranked, COLORS)):
        line = " ".join(f"{x:.0f},{y:.0f}" for x, y in points)
        print(f'<polyline points="{line}" fill="none" stroke="{color}" stroke-width="2"/>')
        for x, y in points:
            print(f'<circle cx="{x:.0f}" cy="{y:.0f}" r="4" fill="{color}"/>')
        print(text(500, 220 - 30 * row, name, color=color))
    print("</svg>")


if __name__ == "__main__":
    main()

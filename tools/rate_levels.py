#!/usr/bin/env python3
"""Rate Vaquita's skill levels: a ladder of matches between them, anchored to Stockfish's UCI_Elo."""

import argparse
import itertools
import json
import statistics
import subprocess

LADDER = [0, 2, 4, 6, 8, 10, 12, 14, 16, 19]
# A level, a Stockfish setting near it, and a depth beyond the one at which that setting picks its move.
ANCHORS = [(7, 1350, 4), (10, 1700, 6)]


def gain(vaquita: str, level: int, opponent: list[str], games: int) -> float:
    """The Elo of a level above its opponent."""
    command = [vaquita, "match", "--engine", f"cmd={vaquita}", f"option.Skill Level={level}", "--engine", *opponent]
    command += f"--each option.Hash=1 --nodes 1000000 --games {games} --concurrency 2 --json".split()
    result = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
    print(f"level {level} against {opponent[-1]}: {result['elo']:+.0f} +/- {result['elo_error']:.0f}", flush=True)
    return float(result["elo"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vaquita")
    parser.add_argument("--stockfish", default="/usr/games/stockfish")
    parser.add_argument("--games", type=int, default=200, help="for each step; an anchor gets three times as many")
    arguments = parser.parse_args()

    ratings = [0.0]
    for lower, upper in itertools.pairwise(LADDER):
        opponent = [f"cmd={arguments.vaquita}", f"option.Skill Level={lower}"]
        step = gain(arguments.vaquita, upper, opponent, arguments.games) / (upper - lower)
        ratings += [ratings[lower] + step * (level - lower) for level in range(lower + 1, upper + 1)]

    # Games against itself overstate the steps, so the anchors set their size too. Their errors tilt the whole scale.
    anchored = []
    for level, elo, depth in ANCHORS:
        opponent = [f"cmd={arguments.stockfish}", f"depth={depth}", "option.UCI_LimitStrength=true"]
        opponent.append(f"option.UCI_Elo={elo}")
        anchored.append(elo + gain(arguments.vaquita, level, opponent, 3 * arguments.games))
    slope, intercept = statistics.linear_regression([ratings[level] for level, _, _ in ANCHORS], anchored)
    print("RATINGS:", [10 * round((intercept + slope * rating) / 10) for rating in ratings])


if __name__ == "__main__":
    main()

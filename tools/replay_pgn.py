#!/usr/bin/env python3
"""Replay a match's PGN with python-chess, check each result against the rules, and total one player's score."""

import argparse
import sys
from collections import Counter
from pathlib import Path

import chess
import chess.pgn

from referee import result_by_rules


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pgn", type=Path)
    parser.add_argument("player")
    arguments = parser.parse_args()

    totals: Counter[str] = Counter()
    with arguments.pgn.open(encoding="utf-8-sig", errors="replace") as source:
        while game := chess.pgn.read_game(source):
            headers, where = game.headers, f"round {game.headers['Round']}"
            if game.errors:
                sys.exit(f"{where}: {game.errors[0]}")
            if headers.get("Termination") == "normal" and result_by_rules(game.end().board()) != headers["Result"]:
                sys.exit(f"{where}: the final position is not {headers['Result']}")
            if arguments.player in (headers["White"], headers["Black"]):
                win = "1-0" if headers["White"] == arguments.player else "0-1"
                totals[{win: "Wins", win[::-1]: "Losses", "1/2-1/2": "Draws"}.get(headers["Result"], "Unfinished")] += 1
    print(f"Games: {totals.total()}, Wins: {totals['Wins']}, Losses: {totals['Losses']}, Draws: {totals['Draws']}")


if __name__ == "__main__":
    main()

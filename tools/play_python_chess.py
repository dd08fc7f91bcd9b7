#!/usr/bin/env python3
"""Play timed games through python-chess, an independent client. Fails if the first engine forfeits one."""

import argparse
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chess
import chess.engine

from referee import result_by_rules

OPTIONS = {"Hash": 16, "MoveOverhead": 10}


def start(path: str) -> chess.engine.SimpleEngine:
    engine = chess.engine.SimpleEngine.popen_uci(path)
    engine.configure({name: value for name, value in OPTIONS.items() if name in engine.options})
    engine.ping()
    return engine


def play(paths: list[str], fen: str, first_has: chess.Color, base: float, increment: float) -> tuple[str, str | None]:
    """The first engine's result, and the fault that decided the game if there was one."""
    board = chess.Board(fen)
    clocks = dict.fromkeys(chess.COLORS, base)
    with start(paths[0]) as first, start(paths[1]) as second:
        while (result := result_by_rules(board)) is None:
            is_first = board.turn == first_has
            forfeit, culprit = ("Losses", "first") if is_first else ("Wins", "second")
            limit = chess.engine.Limit(
                white_clock=clocks[chess.WHITE],
                black_clock=clocks[chess.BLACK],
                white_inc=increment,
                black_inc=increment,
            )
            started = time.monotonic()
            try:
                move = (first if is_first else second).play(board, limit).move
            except chess.engine.EngineError as error:
                return forfeit, f"{culprit} engine: {error}"
            clocks[board.turn] -= time.monotonic() - started
            if clocks[board.turn] < 0:
                return forfeit, f"{culprit} engine: lost on time"
            if move is None or move not in board.legal_moves:
                return forfeit, f"{culprit} engine: illegal move"
            clocks[board.turn] += increment
            board.push(move)
    if result == "1/2-1/2":
        return "Draws", None
    return "Wins" if (result == "1-0") == first_has else "Losses", None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engines", nargs=2)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--base", type=float, default=2.0, help="seconds")
    parser.add_argument("--increment", type=float, default=0.02, help="seconds")
    parser.add_argument("--concurrency", type=int, default=1)
    parser.add_argument("--openings", type=Path, default=Path(__file__).with_name("openings8.epd"), help="a FEN a line")
    arguments = parser.parse_args()
    fens = [line for line in arguments.openings.read_text(encoding="utf-8-sig").splitlines() if line.strip()]

    def play_number(game: int) -> tuple[str, str | None]:
        return play(arguments.engines, fens[game // 2 % len(fens)], game % 2 == 0, arguments.base, arguments.increment)

    with ThreadPoolExecutor(arguments.concurrency) as pool:
        games = list(pool.map(play_number, range(arguments.games)))
    totals = Counter(result for result, _ in games)
    faults = Counter(fault for _, fault in games if fault)
    print(f"Games: {len(games)}, Wins: {totals['Wins']}, Losses: {totals['Losses']}, Draws: {totals['Draws']}")
    print(f"Forfeits: {dict(faults) or 'none'}")
    sys.exit(any(fault.startswith("first") for fault in faults))


if __name__ == "__main__":
    main()

#!/usr/bin/env python3
"""Compare two UCI engines' `go perft`, and descend to the first position in which their moves differ."""

import argparse
import re
import subprocess
import sys

START = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1"
MOVE_COUNT = re.compile(r"^\s*([a-h][1-8][a-h][1-8][nbrq]?)\s*[:\-]?\s*(\d+)\s*$")


def divide(engine: str, position: str, depth: int, arguments: argparse.Namespace) -> dict[str, int]:
    """The leaves below each move. Most engines finish a perft before they answer `isready`."""
    chess960 = "setoption name UCI_Chess960 value true\n" if arguments.chess960 else ""
    script = f"uci\n{chess960}{position}\n{arguments.command} {depth}\nisready\nquit\n"
    try:
        output = subprocess.run([engine], input=script, capture_output=True, text=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"{engine}: {error}")
    return {found[1]: int(found[2]) for line in output.splitlines() if (found := MOVE_COUNT.match(line))}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("engine")
    parser.add_argument("reference")
    parser.add_argument("depth", type=int)
    parser.add_argument("--fen", default=START)
    parser.add_argument("--chess960", action="store_true")
    parser.add_argument("--command", default="go perft", help="what makes both engines print a count for each move")
    arguments = parser.parse_args()

    moves: list[str] = []
    for depth in range(arguments.depth, 0, -1):
        position = " ".join([f"position fen {arguments.fen}", *(["moves", *moves] if moves else [])])
        ours, theirs = (divide(path, position, depth, arguments) for path in (arguments.engine, arguments.reference))
        if ours.keys() != theirs.keys():
            print(position)
            print(f"{arguments.engine} lacks: {' '.join(sorted(theirs.keys() - ours.keys())) or 'nothing'}")
            print(f"{arguments.engine} adds: {' '.join(sorted(ours.keys() - theirs.keys())) or 'nothing'}")
            sys.exit(1)
        differing = [move for move in sorted(ours) if ours[move] != theirs[move]]
        if not differing:
            break
        moves.append(differing[0])
        print(f"depth {depth}: {differing[0]} has {ours[differing[0]]} leaves against {theirs[differing[0]]}")
    else:
        sys.exit("the counts differ, but no move does")
    if moves:
        sys.exit(f"the counts differ in a search, but agree when the position is given directly: {position}")
    if not ours:
        sys.exit("neither engine printed a move: the game is over, the FEN is bad, or --command is wrong")
    print(f"Both count {sum(ours.values())} leaves")


if __name__ == "__main__":
    main()

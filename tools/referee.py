"""The end of a game, as python-chess judges it."""

import chess


def result_by_rules(board: chess.Board) -> str | None:
    """Draws count once they have happened, and not when one more move would allow a claim."""
    if outcome := board.outcome():
        return outcome.result()
    return "1/2-1/2" if board.is_fifty_moves() or board.is_repetition() else None

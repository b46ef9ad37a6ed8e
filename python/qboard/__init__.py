"""Interactive boards for reinforcement learning, in notebooks.

    board = qboard.show(env, algorithm="q-learning", gamma=0.99)
    board.result.q  # in a later cell

The browser does all the computing. This package carries scenarios there, and results back.
"""

from ._board import Board, BoardError, NotReadyError, show
from ._result import Comparison, Curve, Result

__all__ = ["Board", "BoardError", "Comparison", "Curve", "NotReadyError", "Result", "show"]

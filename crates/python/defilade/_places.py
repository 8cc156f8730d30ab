"""Reads positions: integers are cells, and floats are points in the world."""

from typing import Any

from numpy.typing import ArrayLike, NDArray

from defilade import _arrays, _core
from defilade._arrays import Cell, Floats


def cell(board: _core.Board, name: str, position: ArrayLike) -> Cell:
    """The cell of one position."""
    x, y = _arrays.counted(name, board.cells(name, position), 1)[0].tolist()
    return x, y


def points(board: _core.Board, name: str, positions: ArrayLike) -> Floats:
    """The point of each position. That of a cell is its centre."""
    given: NDArray[Any] = _arrays.positions(name, positions)
    return given if given.dtype.kind == "f" else board.centers(given)

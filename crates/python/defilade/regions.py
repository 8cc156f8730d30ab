"""A map's regions, and the chokes and ramps between them."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from defilade import _core, _places
from defilade._arrays import Cell, Cells, Position, Positions


@dataclass(frozen=True, eq=False)
class Region:
    """Open ground that only walls and chokes bound. Its `center` is furthest from any wall."""

    index: int
    cells: Cells = field(repr=False)
    center: Cell
    height: int


@dataclass(frozen=True, slots=True)
class Ramp:
    """Where a climb ends and starts, and the regions above and below it."""

    top: Cell
    bottom: Cell
    upper: Region
    lower: Region


@dataclass(frozen=True, eq=False)
class Choke:
    """A line of cells across the narrowest part of a passage between two `regions`."""

    index: int
    cells: Cells = field(repr=False)
    center: Cell
    width: float
    regions: tuple[Region, Region] = field(repr=False)
    ramp: Ramp | None


class Regions:
    """The answer to a `chokes` question. It does not follow later changes.

    Attributes:
        regions: Every region, by index.
        chokes: Every choke, by index.
        ramps: Those of the chokes that join two levels, if the question had a `level_height`.
    """

    def __init__(self, board: _core.Board, found: _core.Regions) -> None:
        self._board, self._found = board, found
        self.regions = regions = [Region(index, *it) for index, it in enumerate(found.regions())]
        self.chokes = []
        for index, (cells, center, width, (one, other), ends) in enumerate(found.chokes()):
            ramp = Ramp(ends[0], ends[1], regions[ends[2]], regions[ends[3]]) if ends else None
            sides = regions[one], regions[other]
            self.chokes.append(Choke(index, cells, center, width, sides, ramp))
        self.ramps = [choke.ramp for choke in self.chokes if choke.ramp]

    def labels(self) -> NDArray[np.int32]:
        """The index of each cell's region, indexed `[y, x]`. It is -1 in walls and chokes."""
        return self._found.labels()

    def region_at(self, position: Position) -> Region | None:
        """The region at a position, or `None` in a wall or a choke."""
        index = self._found.region_at(_places.cell(self._board, "position", position))
        return None if index is None else self.regions[index]

    def chokes_along(self, cells: Positions) -> list[Choke]:
        """The chokes that the `cells` of a route enter, in order."""
        indices = self._found.chokes_along(self._board.cells("cells", cells))
        return [self.chokes[index] for index in indices]

    def bridges_between(self, start: Region, end: Region) -> list[Choke] | None:
        """The chokes that each alone cut `start` off from `end`, or `None` if there is no way."""
        indices = self._found.bridges_between(start.index, end.index)
        return None if indices is None else [self.chokes[index] for index in indices]

    def __repr__(self) -> str:
        return f"<Regions: {len(self.regions)} regions, {len(self.chokes)} chokes>"

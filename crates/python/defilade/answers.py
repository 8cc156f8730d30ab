"""What questions give back. These records are not tuples, so that they can gain fields."""

from dataclasses import dataclass
from typing import Any, Generic, Literal, TypeVar

import numpy as np
from numpy.typing import NDArray

from defilade import _core, _places
from defilade._arrays import Cell, Cells, Floats, Mask, Point, Position, Positions
from defilade.regions import Regions

Health = TypeVar("Health")


@dataclass(frozen=True, slots=True)
class Unit:
    """A unit as the board has it."""

    tag: int
    kind: str
    faction: str | None
    cell: Cell
    point: Point
    strength: float
    facing: float
    velocity: Point


@dataclass(frozen=True, slots=True)
class Spot:
    """A chosen cell, with the point at its centre."""

    cell: Cell
    point: Point
    score: float


# Neither this nor `Route` is frozen, as that takes several times as long to make.
@dataclass(eq=False, slots=True)
class Spots:
    """Chosen cells as arrays: one asker's from the best down, or the best for each of many.

    Where an asker has none, its point and score are NaN, and its cell is `(-1, -1)`.
    """

    cells: Cells
    points: Floats
    scores: Floats

    @property
    def found(self) -> Mask:
        """Whether each row holds a spot."""
        found: Mask = ~np.isnan(self.scores)
        return found

    def __len__(self) -> int:
        return len(self.scores)


@dataclass(eq=False, slots=True)
class Route:
    """A way from a start to a goal, with both ends.

    Attributes:
        cells: Every cell on the way.
        points: The points to head for in turn. If the route is smoothed, only its corners.
        cost: The cost of ground, tolls and danger together.
        length: The distance, in cells.
        danger: The part of the cost that is danger.
        partial: Whether it stops short of the goal.
    """

    cells: Cells
    points: Floats
    cost: float
    length: float
    danger: float
    partial: bool


@dataclass(frozen=True, eq=False)
class Moves:
    """The cells where a unit may stop, in reading order.

    Attributes:
        cells: The cells.
        turns: The first turn, from 1, in which it can stop in each.
        points_left: What is left of that turn's movement points.
        costs: What the ground on the way costs.
        exposures: The danger on the way.
    """

    cells: Cells
    turns: NDArray[np.uint32]
    points_left: Floats
    costs: Floats
    exposures: Floats


@dataclass(frozen=True)
class Impossible:
    """What was asked for does not exist. It is false, so `if route := board.ask(...)` works."""

    reason: Literal["start-blocked", "goal-blocked", "unreachable", "no-wall"]

    def __bool__(self) -> Literal[False]:
        return False


@dataclass(frozen=True, slots=True)
class Total:
    """The sum of an area's scores, and how many cells have one."""

    sum: float
    count: int


@dataclass(frozen=True, slots=True)
class LineOfFire:
    """The two cells that a shot flies between, if there is a shot, and the target's cover."""

    line: tuple[Cell, Cell] | None
    cover: Literal["none", "half", "full"]


@dataclass(frozen=True, slots=True)
class Building:
    """A rectangle of cells: the one with the least x and y, its size, and its middle."""

    cell: Cell
    size: tuple[int, int]
    center: Point


@dataclass(frozen=True, slots=True)
class Site:
    """Where to build, and what the place scores."""

    building: Building
    score: float


@dataclass(frozen=True, slots=True)
class Wall:
    """Buildings that close a passage, and the gap if one was asked for."""

    buildings: list[Building]
    gap: Cell | None


@dataclass(frozen=True, slots=True)
class Opening:
    """The cost between two sides of an obstacle now, if there is a way, and with it gone."""

    ends: tuple[Cell, Cell]
    before: float | None
    after: float


@dataclass(frozen=True, eq=False)
class Forecast(Generic[Health]):
    """How a fight is expected to end.

    Attributes:
        winner: The only side with anyone left, if there is one.
        margin: The share of our health that is left, less theirs: from -1 to 1.
        seconds: How long the fight lasts.
        ours: The health that each of our fighters has left. `army.forecast` gives an array, and a
            board a dict by tag.
        theirs: The same for theirs.
    """

    winner: Literal["ours", "theirs"] | None
    margin: float
    seconds: float
    ours: Health
    theirs: Health


@dataclass(frozen=True, slots=True)
class Shot:
    """What one shooter fires at.

    Attributes:
        target: Its index among the targets of `army.focus_fire`, or its tag on a board.
        weapon: The index of the shooter's weapon.
        damage: What the shot takes from the target, after armour.
    """

    target: int
    weapon: int
    damage: float


@dataclass(frozen=True, slots=True)
class Squad:
    """Units that stand together.

    Attributes:
        id: `army.Squads` keeps it from frame to frame. A board numbers each answer afresh.
        members: The tags of its units, in ascending order.
        point: The mean of their points.
        radius: That of the disc round `point` which holds all their bodies.
    """

    id: int
    members: list[int]
    point: Point
    radius: float


class Flow:
    """The way from every cell to its nearest goal. It does not follow later changes."""

    def __init__(self, board: _core.Board, field: _core.Flow) -> None:
        self._board, self._field = board, field

    def distances(self) -> Floats:
        """The cost from each cell, indexed `[y, x]`. It is NaN where there is no way."""
        return self._field.distances()

    def headings(self, positions: Positions) -> Floats:
        """The unit vector to move along from each position, or NaN where there is no way."""
        return self._field.headings(_places.points(self._board, "positions", positions))

    def follow(self, start: Position) -> Cells:
        """Each cell after `start` on the way to the goal."""
        return self._field.follow(_places.cell(self._board, "start", start))


def _wall(buildings: list[Any], gap: Cell | None) -> Wall:
    return Wall([Building(*it) for it in buildings], gap)


def _site(found: tuple[Any, float] | None) -> Site | None:
    return found and Site(Building(*found[0]), found[1])


_CLASSES: dict[str, Any] = {
    "spot": Spot,
    "spots": Spots,
    "moves": Moves,
    "wall": _wall,
    "total": Total,
    "forecast": Forecast,
    "line-of-fire": LineOfFire,
}


def _named(board: _core.Board, kind: str, fields: Any) -> Any:
    """An answer from the compiled half, in its class."""
    match kind:
        case "route":
            return Route(*fields)
        case "plain":
            return fields
        case "impossible":
            return Impossible(fields)
        case "flow":
            return Flow(board, fields)
        case "regions":
            return Regions(board, fields)
        case "site":
            return _site(fields)
        case "openings":
            return [Opening(*it) for it in fields]
        case "squads":
            return [Squad(*it) for it in fields]
        case "shots":
            return {tag: Shot(*it) for tag, it in fields.items()}
        case _:
            return _CLASSES[kind](*fields)

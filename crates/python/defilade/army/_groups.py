"""Who is near whom, who stands together, and who goes where."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from defilade import _arrays, _core
from defilade._arrays import Floats, Position, Positions
from defilade.answers import Squad
from defilade.board import Board
from defilade.errors import InputError


class BodyIndex:
    """An index of discs, to find them by where they are. Answers are indices into `points`."""

    def __init__(self, points: Positions, radii: ArrayLike = 0.0) -> None:
        centers = _arrays.points("points", points)
        self._index = _core.BodyIndex(centers, _arrays.floats("radii", radii, (len(centers),)))

    def within(self, point: Position, range: float, *, radius: float = 0.0) -> NDArray[np.int64]:
        """Those whose edge is at most `range` from that of a disc at `point`, in order."""
        return self._index.within(point, radius, range)

    def nearest(self, point: Position, count: int = 1, *, radius: float = 0.0) -> NDArray[np.int64]:
        """The `count` whose edges are nearest to that of a disc at `point`, the nearest first."""
        return self._index.nearest(point, radius, _arrays.whole("count", count))


class Squads:
    """Groups units into squads that stay the same from frame to frame. It can be pickled.

    Units join when the gap between them is at most `join`, and part only beyond `split`.
    """

    def __init__(self, join: float = 3.0, split: float = 6.0) -> None:
        self._core = _core.Squads(join, split)

    def update(self, tags: Iterable[int], points: Positions, radii: ArrayLike = 0.0) -> list[Squad]:
        """Regroups all the units, and gives the squads in order of id."""
        ids = _arrays.tags(tags)
        centers = _arrays.counted("points", _arrays.points("points", points), len(ids))
        squads = self._core.update(ids, centers, _arrays.floats("radii", radii, (len(ids),)))
        return [Squad(*squad) for squad in squads]

    def __getstate__(self) -> str:
        return self._core.to_json()

    def __setstate__(self, state: str) -> None:
        self._core = _core.Squads.from_json(state)


@dataclass(frozen=True, slots=True)
class Line:
    """Straight ranks of at most `width`, with a point straight ahead that they are `facing`."""

    center: Position
    facing: Position
    width: float


@dataclass(frozen=True, slots=True)
class Arc:
    """A concave at `radius` from a `focus`, on the side where the point `from_` lies."""

    focus: Position
    from_: Position
    radius: float
    degrees: float = 120.0


@dataclass(frozen=True, slots=True)
class Ring:
    """A circle, with further ranks outside it."""

    center: Position
    radius: float


def formation(
    shape: Line | Arc | Ring,
    count: int,
    spacing: float,
    *,
    board: Board | None = None,
    radius: float = 0.0,
    class_: str = "walking",
) -> Floats:
    """The points for `count` units, `spacing` apart or more, rank by rank.

    With a `board`, it takes only those where a body of `radius` fits, and may then find fewer.
    """
    core = None if board is None else board._core
    _arrays.floats("radius", radius, ())
    return _core.formation(shape, _arrays.whole("count", count), spacing, core, radius, class_)


def assign(scores: ArrayLike, spots: Positions, spacing: float = 0.0) -> NDArray[np.int64]:
    """The index of each unit's own spot, or -1, for the best total of `scores[unit, spot]`.

    Minus infinity forbids a pair. No two spots that are given out are nearer than `spacing`; with
    one, a large group gets a good total that may not be the best.
    """
    points, table = _arrays.points("spots", spots), _arrays.floats("scores", scores, finite=False)
    if table.ndim != 2 or table.shape[1] != len(points):
        raise InputError(f"`scores` must have the shape (units, {len(points)}), not {table.shape}")
    return _core.assign(len(table), table, points, spacing)


def assign_nearest(points: Positions, spots: Positions) -> NDArray[np.int64]:
    """The index of the spot for the unit at each point, or -1, so that no ways cross."""
    return _core.assign_nearest(_arrays.points("points", points), _arrays.points("spots", spots))

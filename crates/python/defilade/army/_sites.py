"""Where to build, wall off and scout, by arrays of the game's own."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from numpy.typing import ArrayLike

from defilade import _arrays, _core, _places
from defilade._arrays import Cell, Floats, Mask, Position
from defilade.answers import Site, Spot, Wall, _site, _wall
from defilade.board import Board, Weights

Size: TypeAlias = int | Sequence[int]


class _WallRequest(NamedTuple):
    inside: Cell
    outside: Cell
    near: Cell
    sizes: list[tuple[int, int]]
    radius: int
    gap: bool
    class_: str


class _Scout(NamedTuple):
    start: Cell
    class_: str
    sight: float
    stale_after: float
    travel_cost: float


def _size(size: Size) -> tuple[int, int]:
    width, height = size if isinstance(size, Iterable) else (size, size)
    return _arrays.whole("size", width), _arrays.whole("size", height)


def _values(board: Board, name: str, values: Weights | ArrayLike) -> Floats:
    if isinstance(values, str | Mapping):
        return board.layer(values)
    return _arrays.over_map(name, values, board.shape, finite=False)


def _ground(board: Board, buildable: ArrayLike | None) -> Mask | None:
    return None if buildable is None else _arrays.mask("buildable", buildable, board.shape)


def best_site(
    board: Board,
    scores: Weights | ArrayLike,
    size: Size,
    *,
    buildable: ArrayLike | None = None,
    range: float | None = None,
) -> Site | None:
    """The best place for a building, or `None` if it fits nowhere.

    Args:
        board: A building needs its cells open to walkers there.
        scores: A layer, or an array over the map in which NaN rules a cell out.
        size: A side, or a width and a height.
        buildable: An array over the map that is false where nothing may be built.
        range: A site scores the sum within this distance of its middle, as a turret would. By
            default it scores the sum over its own cells.
    """
    values, ground = _values(board, "scores", scores), _ground(board, buildable)
    return _site(_core.best_site(board._core, values, _size(size), ground, range))


def wall_off(
    board: Board,
    inside: Position,
    outside: Position,
    near: Position,
    sizes: Iterable[Size],
    *,
    buildable: ArrayLike | None = None,
    radius: int = 10,
    gap: bool = False,
    class_: str = "walking",
) -> Wall | None:
    """The fewest of some buildings that leave no way from `outside` to `inside`, or `None`.

    They lie within `radius` cells of `near`, and as near as can be. With `gap`, every way then
    leads through one cell that a unit can hold.
    """
    request = _WallRequest(
        _places.cell(board._core, "inside", inside),
        _places.cell(board._core, "outside", outside),
        _places.cell(board._core, "near", near),
        [_size(size) for size in sizes],
        _arrays.whole("radius", radius),
        bool(gap),
        class_,
    )
    found = _core.wall_off(board._core, request, _ground(board, buildable))
    return found and _wall(*found)


def scouting_spot(
    board: Board,
    start: Position,
    worth: Weights | ArrayLike,
    unseen_for: Weights | ArrayLike,
    *,
    sight: float,
    stale_after: float,
    travel_cost: float = 0.0,
    class_: str = "walking",
) -> Spot | None:
    """The cell from which a look gains most, or `None` if no look gains anything.

    A cell within `sight` gains its `worth` once it is `unseen_for` `stale_after` seconds, and less
    before. `travel_cost` comes off for each cell of direct distance from `start`.
    """
    at = _places.cell(board._core, "start", start)
    found = _core.scouting_spot(
        board._core,
        _Scout(at, class_, sight, stale_after, travel_cost),
        _values(board, "worth", worth),
        _values(board, "unseen_for", unseen_for),
    )
    return found and Spot(*found)

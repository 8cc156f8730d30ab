"""The ground, from arrays."""

from collections.abc import Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from defilade import _arrays
from defilade._arrays import Floats, Mask, Position, Shape
from defilade.errors import InputError

GridName: TypeAlias = Literal["square8", "square4", "odd-r", "even-r", "odd-q", "even-q"]

_OPAQUE = 100


class _Tiles(NamedTuple):
    """What to set in some tiles. Each array has a value for every tile, or one for all."""

    cost: Floats | None
    costs: list[tuple[str, Floats]]
    opacity: NDArray[np.uint8] | None
    height: NDArray[np.int16] | None

    def within(self, chosen: Mask) -> "_Tiles":
        """The part for the chosen cells, from arrays over the whole map."""

        def part(values: Any) -> Any:
            return values if values is None or values.ndim == 0 else values[chosen]

        costs = [(name, part(values)) for name, values in self.costs]
        return _Tiles(part(self.cost), costs, part(self.opacity), part(self.height))


def _cost(name: str, value: ArrayLike, shape: Shape) -> Floats:
    costs = _arrays.floats(name, value, shape, finite=False)
    if np.isnan(costs).any():
        raise InputError(f"`{name}` holds NaN: a wall costs infinity")
    return costs


def _tiles(
    shape: Shape,
    passable: ArrayLike | None,
    cost: ArrayLike | None,
    costs: Mapping[str, ArrayLike] | None,
    opacity: ArrayLike | None,
    height: ArrayLike | None,
) -> _Tiles:
    for_all = None if cost is None else _cost("cost", cost, shape)
    if passable is not None:
        is_open = _arrays.mask("passable", passable, shape)
        for_all = np.where(is_open, 1 if for_all is None else for_all, np.inf).astype(np.float32)
        if opacity is None:
            opacity = np.where(is_open, 0, _OPAQUE)
    return _Tiles(
        for_all,
        [(name, _cost(f"costs[{name!r}]", it, shape)) for name, it in dict(costs or {}).items()],
        None if opacity is None else _arrays.wholes("opacity", opacity, np.uint8, shape, _OPAQUE),
        None if height is None else _arrays.wholes("height", height, np.int16, shape),
    )


class Terrain:
    """The ground for a new `Board`. Its arrays are copied.

    Each array is indexed `[y, x]`, in any real dtype, order or stride. But for `passable`, one
    number may stand for a whole array.

    Args:
        passable: 0 or `False` in each wall. A wall stops every class, and sight.
        cost: What a step into each open cell costs, from 0.001 to a million, or infinity.
        costs: The costs for a class, walls included: `{"flying": 1}` lets fliers go anywhere.
        opacity: How much of a line of sight each cell takes, from 0 to 100, walls included.
        height: The height of each cell, as whole numbers.
        grid: Squares with 8 or 4 neighbours, or hexes with those rows or columns shifted.
        wrap: Which opposite edges of the map are joined.
        cut_corners: How many of the two cells beside a diagonal step may be walls.
        cell_size: The distance in the world between the centres of neighbouring cells.
        origin: The point in the world where the map starts.
    """

    def __init__(
        self,
        passable: ArrayLike,
        *,
        cost: ArrayLike | None = None,
        costs: Mapping[str, ArrayLike] | None = None,
        opacity: ArrayLike | None = None,
        height: ArrayLike | None = None,
        grid: GridName = "square8",
        wrap: Literal["none", "x", "y", "both"] = "none",
        cut_corners: Literal["none", "one", "both"] = "none",
        cell_size: float = 1.0,
        origin: Position = (0.0, 0.0),
    ) -> None:
        given = _arrays.numbers("passable", passable)
        if given.ndim != 2 or not given.size:
            raise InputError(f"`passable` must have the shape (rows, columns), not {given.shape}")
        self.shape = given.shape
        self._tiles = _tiles(given.shape, given, cost, costs, opacity, height)
        self.grid, self.wrap, self.cut_corners = grid, wrap, cut_corners
        self.cell_size = cell_size
        self.origin = tuple(
            _arrays.counted("origin", _arrays.points("origin", origin), 1)[0].tolist()
        )

    def __repr__(self) -> str:
        return f"<Terrain of {self.shape[1]} by {self.shape[0]} cells, {self.grid}>"

"""Rules at work on a terrain."""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from defilade import _arrays, _core, _places
from defilade._arrays import Cell, Cells, Floats, Mask, Position, Positions
from defilade.answers import Route, Spots, Unit, _named
from defilade.errors import InputError
from defilade.heat import Heat
from defilade.rules import Question, Rules, _read
from defilade.terrain import Terrain, _tiles

Weights: TypeAlias = str | Mapping[str, float]
Askers: TypeAlias = Iterable[int] | Positions

_MAX_TAG = 2**64 - 1


class _Overlays(NamedTuple):
    title: str
    routes: list[Cells]
    marks: list[tuple[str, Cells]]


def _weights(layer: Weights) -> list[tuple[str, float]]:
    if isinstance(layer, str):
        return [(layer, 1.0)]
    if not isinstance(layer, Mapping):
        raise TypeError(f"a layer is a name or a dict of weights, not {type(layer).__name__}")
    weights = _arrays.floats("weights", list(layer.values()), (len(layer),))
    return list(zip(layer, weights.tolist(), strict=True))


class Board:
    """A terrain, the layers that the rules describe, and the game's units in them.

    Threads may share a board: they ask at the same time, and take turns to change it. It can be
    copied and pickled.

    Args:
        rules: TOML text, the same as a dict, or the path of a scenario file.
        terrain: The game's own ground. Without it, the board runs the rules' `[map]`, `[units]`
            and `ticks`, as the command does.

    Raises:
        RulesError: If the rules are wrong, or past a limit.
    """

    def __init__(self, rules: Rules, terrain: Terrain | None = None) -> None:
        if not isinstance(terrain, Terrain | None):
            raise TypeError(f"`terrain` must be a Terrain, not {type(terrain).__name__}")
        self._core = _core.Board(_read(rules), terrain)

    def __repr__(self) -> str:
        height, width = self.shape
        return f"<Board of {width} by {height} cells at {self.time:g} s, with {self.layers}>"

    @property
    def shape(self) -> tuple[int, int]:
        """The shape of every array over the map: its rows, then its columns."""
        return self._core.shape()

    @property
    def first(self) -> Cell:
        """The cell at `[0, 0]` of those arrays. It is `(0, 0)` but for some editors' maps."""
        return self._core.first()

    @property
    def time(self) -> float:
        """The seconds of game time that have passed."""
        return self._core.time()

    @property
    def layers(self) -> list[str]:
        """The names of the layers."""
        return self._core.layers()

    @property
    def questions(self) -> list[str]:
        """The names of the rules' questions."""
        return self._core.questions()

    def cells(self, positions: Positions) -> Cells:
        """The cell of each position, in an array of shape `(n, 2)`."""
        return self._core.cells("positions", positions)

    def points(self, positions: Positions) -> Floats:
        """The world point of each position. That of a cell is its centre."""
        return _places.points(self._core, "positions", positions)

    # Units

    def sync(
        self,
        tags: Iterable[int],
        kinds: str | Iterable[str],
        positions: Positions,
        *,
        factions: str | Iterable[str | None] | None = None,
        strengths: ArrayLike = 1.0,
        facings: ArrayLike = 0.0,
        velocities: Positions | None = None,
        elapsed: float = 0.0,
    ) -> None:
        """Makes the board's units exactly these, and updates the layers. Call it once a frame.

        Each argument is a column with an item for each tag. One name or number is for all.

        Args:
            tags: The game's own numbers for the units, from 0 to 2**64 - 1.
            kinds: Names from the rules' `kinds`.
            positions: Where they stand.
            factions: Names from the rules' `factions`.
            strengths: The share of each unit's health that is left, or any other factor. It
                multiplies its kind's `health`, and its strength in each `scaled` layer.
            facings: Where their cones point, in degrees from the x axis toward the y axis.
            velocities: In world units a second, for a fog layer's dead reckoning.
            elapsed: The seconds of game time since the last call.

        Raises:
            InputError: If a column is wrong, a unit is off the map, a tag is repeated or a cell
                would overflow. Nothing changes then.
        """
        columns = tags, kinds, positions, factions, strengths, facings, velocities
        _core.sync(self._core, columns, elapsed)

    def remove(self, tags: Iterable[int]) -> None:
        """Takes units off the board between two syncs. It shows after the next `update`."""
        _core.remove(self._core, _arrays.tags(tags))

    def update(self, elapsed: float = 0.0) -> None:
        """Moves time on by so many seconds and updates the layers, as `sync` does."""
        self._core.update(elapsed)

    def unit(self, tag: int) -> Unit:
        """The unit with this tag. `tag in board` says whether there is one."""
        return Unit(*_core.units(self._core, _arrays.whole("tag", tag, _MAX_TAG))[0])

    def units(self) -> list[Unit]:
        """Every unit."""
        return [Unit(*row) for row in _core.units(self._core, None)]

    def __contains__(self, tag: int) -> bool:
        try:
            self.unit(tag)
        except (KeyError, InputError):
            return False
        return True

    # Layers

    def layer(self, layer: Weights) -> Floats:
        """A copy of a layer or channel, such as `"fire.red.enemy"`, indexed `[y, x]`.

        A dict of names and weights gives their weighted sum.
        """
        return self._core.layer(_weights(layer))

    def values(self, layer: Weights, positions: Positions) -> Floats:
        """What `layer` gives at each of some positions, without copying the rest."""
        return self._core.values(_weights(layer), self.cells(positions))

    def paint(self, layer: str, values: ArrayLike) -> None:
        """Sets every cell of a layer of the kind `field`, from an array indexed `[y, x]`."""
        self._core.paint(layer, _arrays.over_map("values", values, self.shape))

    def report_sight(self, layer: str, faction: str, visible: ArrayLike) -> None:
        """Tells a `visibility` layer what a faction sees by the game's own account.

        It shows after the next `sync` or `update`, and stands until the next report.
        """
        self._core.report_sight(layer, faction, _arrays.mask("visible", visible, self.shape))

    def heat(
        self,
        values: Weights | ArrayLike = 0.0,
        *,
        title: str | None = None,
        routes: Iterable[Route] = (),
        marks: Mapping[str, Positions] | None = None,
        class_: str = "walking",
    ) -> Heat:
        """A heat map of a layer or an array, with routes, named marks and the walls of a class."""
        if title is None:
            title = values if isinstance(values, str) else ""
        if isinstance(values, str | Mapping):
            values = self.layer(values)
        overlays = _Overlays(
            title,
            [self.cells(route.cells) for route in routes],
            [(name, self.cells(at)) for name, at in dict(marks or {}).items()],
        )
        field = _arrays.over_map("values", values, self.shape, finite=False)
        return Heat(_core.Heat(self._core, field, class_, overlays))

    # Questions

    def ask(
        self,
        question: str | Question,
        asker: int | Position | None = None,
        *,
        target: Position | None = None,
        faction: str | None = None,
        present: Position | None = None,
    ) -> Any:
        """Answers a question. The class of the answer follows from its `ask`.

        Args:
            question: The name of one in the rules, or a `Question`.
            asker: A unit's tag, or a position. A unit brings its faction, class and size, and
                its own influence is left out of what it reads.
            target: Where a route is to go, or what the question is about.
            faction: The asker's side, which says what a name such as `fire.enemy` reads.
            present: What the asker chose last time, for a recipe's `prefer_present`.

        Raises:
            UnknownUnitError: If no unit has the tag.
            RulesError: If a `Question` is wrong.
            InputError: If a name is unknown, a position is off the map, or the question lacks
                something, such as a target.
        """
        asking = question, None if asker is None else [asker], target, faction, present
        return _named(self._core, *_core.ask(self._core, asking)[0])

    def ask_many(
        self,
        question: str | Question,
        askers: Askers,
        *,
        targets: Positions | None = None,
        faction: str | None = None,
        present: Positions | None = None,
    ) -> list[Any]:
        """What `ask` gives each of many askers, in one call.

        `askers` holds tags, or positions in the shape `(n, 2)`. `targets` and `present` hold a
        position for each asker, or are one for all.
        """
        asking = question, askers, targets, faction, present
        return [_named(self._core, *answer) for answer in _core.ask(self._core, asking)]

    def spots(
        self,
        question: str | Question,
        askers: Askers,
        *,
        targets: Positions | None = None,
        faction: str | None = None,
        present: Positions | None = None,
    ) -> Spots:
        """Like `ask_many`, for a question that chooses a cell: each asker's best, as arrays."""
        asking = question, askers, targets, faction, present
        return Spots(*_core.spots(self._core, asking))

    def sees(self, askers: Askers, targets: Positions, *, sight: object = None) -> Mask:
        """Whether each asker has a line of sight to its target.

        `sight` is a radius, or a dict of `radius` and options. By default there is no limit.
        """
        question = Question("line-of-sight", sight=sight)
        return np.array(self.ask_many(question, askers, targets=targets), np.bool_)

    def explain(
        self,
        question: str | Question,
        asker: int | Position | None,
        position: Position,
        *,
        target: Position | None = None,
        faction: str | None = None,
        present: Position | None = None,
    ) -> str:
        """A table of each step's part in the score that a recipe gives one cell."""
        asking = question, None if asker is None else [asker], target, faction, present
        return _core.explain(self._core, asking, _places.cell(self._core, "position", position))

    # Terrain

    def costs(self, class_: str = "walking") -> Floats:
        """What a step into each cell costs a class, indexed `[y, x]`. Walls cost infinity."""
        return _core.costs(self._core, class_)

    def edit(
        self,
        where: ArrayLike,
        *,
        passable: ArrayLike | None = None,
        cost: ArrayLike | None = None,
        costs: Mapping[str, ArrayLike] | None = None,
        opacity: ArrayLike | None = None,
        height: ArrayLike | None = None,
    ) -> None:
        """Changes the ground. The keywords are those of `Terrain`, and what is not given stays.

        `where` is some positions, or a boolean array over the map. Each value is one number, or has
        an item for each position, or is an array over the map. Layers follow in the next update.
        """
        given = _arrays.numbers("where", where)
        if given.dtype.kind != "b":
            cells = self._core.cells("where", given)
            tiles = _tiles((len(cells),), passable, cost, costs, opacity, height)
        else:
            chosen = _arrays.mask("where", given, self.shape)
            cells = np.ascontiguousarray(np.argwhere(chosen)[:, ::-1] + self.first, np.int32)
            tiles = _tiles(self.shape, passable, cost, costs, opacity, height).within(chosen)
        _core.edit(self._core, cells, tiles)

    def set_thin_wall(
        self,
        one: Position,
        other: Position,
        like: Literal["wall", "door", "open-door", "window", "low-wall", "none"] = "wall",
    ) -> None:
        """Puts a thin wall, door or window between two neighbouring cells."""
        _core.set_thin_wall(self._core, *self._ends(one, other), like)

    def set_portal(
        self, start: Position, end: Position, cost: float, *, class_: str | None = None
    ) -> None:
        """Opens a one-way portal for a class, or for all. An infinite cost closes it."""
        _core.set_link(self._core, True, self._ends(start, end), cost, class_)

    def set_toll(
        self, start: Position, end: Position, cost: float, *, class_: str | None = None
    ) -> None:
        """Adds to the cost of one step for a class, or for all. Infinity bars the step."""
        _core.set_link(self._core, False, self._ends(start, end), cost, class_)

    def _ends(self, start: Position, end: Position) -> tuple[Cell, Cell]:
        return _places.cell(self._core, "start", start), _places.cell(self._core, "end", end)

    # Reloads, snapshots and saves

    def reload(self, rules: Rules) -> None:
        """Runs other rules, and keeps the units, the clock and each layer that has not changed.

        Raises:
            RulesError: If they are wrong, or lack the kind of a unit. The old rules then go on.
        """
        self._core.reload(_read(rules))

    def copy(self) -> "Board":
        """A board that goes on exactly as this one would: to look ahead, or as a snapshot."""
        return self._of(self._core.copy())

    def restore(self, snapshot: "Board") -> None:
        """Makes this board a copy of another, in the memory that it has."""
        if not isinstance(snapshot, Board):
            raise TypeError(f"`snapshot` must be a Board, not {type(snapshot).__name__}")
        self._core.restore(snapshot._core)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes the rules, terrain, layers, units and clock. The file is replaced all at once."""
        self._core.save(path)

    @classmethod
    def open(cls, path: str | os.PathLike[str]) -> "Board":
        """Reads what `save` wrote. It needs neither the rules' file nor the map's.

        Raises:
            SaveError: If the file is not a saved board, or is damaged.
        """
        return cls._of(_core.Board.open(path))

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        return self._core.to_bytes()

    @classmethod
    def from_bytes(cls, data: bytes | bytearray | memoryview) -> "Board":
        """Like `open`, from bytes."""
        return cls._of(_core.Board.from_bytes(memoryview(data).tobytes()))

    @classmethod
    def _of(cls, core: _core.Board) -> "Board":
        board = cls.__new__(cls)
        board._core = core
        return board

    def __copy__(self) -> "Board":
        return self.copy()

    def __deepcopy__(self, memo: object) -> "Board":
        return self.copy()

    def __reduce__(self) -> tuple[Callable[[bytes], "Board"], tuple[bytes]]:
        return self.from_bytes, (self.to_bytes(),)

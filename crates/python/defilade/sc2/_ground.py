"""Where walkers, cliff-jumpers and fliers can go, and where there is room to build.

The game's pathing grid has holes for some of what stands on the map and not for the rest. So the
bare ground is all that either of its grids has ever allowed, and footprints are laid over that.
"""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sc2.bot_ai import BotAI

from defilade._arrays import Floats, Mask
from defilade.sc2 import _footprints
from defilade.sc2._footprints import Footprint, Index
from defilade.terrain import Terrain

# The height between two levels.
LEVEL = 16
# The longest jump, between the centres of open cells.
_JUMP = 4.5
# Above 1, so that a jumper crosses a cliff and does not walk along its face.
_CLIFF_COST = 2

_SIDES = [(1, 0), (-1, 0), (0, 1), (0, -1)]

# A unit's type, or 0 for a force field, and its point.
_Standing = tuple[int, float, float]


def _shifted(grid: NDArray[Any], x: int, y: int) -> NDArray[Any]:
    """The value of the cell at an offset from each. Maps have a border, so wrapping is safe."""
    return np.roll(grid, (-y, -x), (0, 1))


def grown(cells: Mask, margin: int) -> Mask:
    """The cells, with all that are within `margin` steps of one."""
    for x, y in [(1, 0), (0, 1)] * margin:
        cells = cells | _shifted(cells, x, y) | _shifted(cells, -x, -y)
    return cells


def _cliffs(bare: Mask, height: NDArray[np.int16]) -> Mask:
    """The cells of each narrow cliff with open ground on both sides, one level apart."""
    cliffs = np.zeros_like(bare)
    for x, y in (1, 0), (0, 1), (1, 1), (1, -1):
        for steps in range(2, int(_JUMP / math.hypot(x, y)) + 1):
            rise = abs(height - _shifted(height, steps * x, steps * y))
            starts = bare & _shifted(bare, steps * x, steps * y) & (abs(rise - LEVEL) <= 2)
            # A diagonal step needs the cell on each side of it too.
            for step in range(steps):
                for i, j in {(x, 0), (0, y), (x, y)}:
                    cliffs |= _shifted(starts, -step * x - i, -step * y - j)
    return cliffs & ~bare


def _under_rocks(bot: BotAI, allowed: Mask, height: NDArray[np.int16]) -> list[Index]:
    """A guess at the ground under each rock that both grids hide, as they do on a ramp.

    It is the rock's footprint, less the cliff that it overlaps and any cell that this cuts off.
    """
    footprints, under = [], np.zeros_like(allowed)
    for rock in bot.destructables:
        (x, y), footprint = rock.position_tuple, _footprints.of_neutral(rock)
        if footprint and footprint.blocks and not allowed[int(y), int(x)]:
            footprints.append(footprint.cells((x, y), allowed.shape))
            under[footprints[-1]] = True
    for side in _SIDES:
        under &= abs(height - _shifted(height, *side)) < LEVEL // 2
    joined = allowed.copy()
    for side in _SIDES * _footprints.REACH:
        joined |= under & _shifted(joined, *side)
    hidden = joined & ~allowed
    return [(it[0][hidden[it]], it[1][hidden[it]]) for it in footprints]


class Ground:
    """The grids of one game.

    Attributes:
        bare: Where a walker could go if nothing stood on the map.
        walkable: Where it can go now.
        occupied: The cells that something stands on, or is about to be built on.
    """

    def __init__(self, bot: BotAI) -> None:
        info = bot.game_info
        self._bot = bot
        self._height = info.terrain_height.data_numpy.astype(np.int16)
        self._pathing = info.pathing_grid.data_numpy.copy()
        self._allowed = (self._pathing != 0) | (info.placement_grid.data_numpy != 0)
        self._footprints: dict[int, Footprint | None] = {0: _footprints.FORCE_FIELD}
        self._standing: dict[_Standing, tuple[Index, bool]] = {}
        self._planned: set[_Standing] = set()
        self.bare = self.walkable = self.occupied = np.zeros_like(self._allowed)

        self._under_rocks = _under_rocks(bot, self._allowed, self._height)
        self.update()

    def terrain(self) -> Terrain:
        """The terrain for a new board."""
        info = self._bot.game_info
        flying, opacity = np.full(self.bare.shape, np.inf), np.zeros(self.bare.shape, np.uint8)
        left, bottom, width, height = map(int, info.playable_area)
        flying[bottom : bottom + height, left : left + width] = 1
        for x, y in info.vision_blockers:
            opacity[int(y), int(x)] = 100
        costs = {**self.costs(), "flying": flying}
        return Terrain(self.walkable, costs=costs, opacity=opacity, height=self._height)

    def costs(self) -> dict[str, Floats]:
        """The costs of the classes that buildings and rocks stop."""
        walking = np.where(self.walkable, np.float32(1), np.float32(np.inf))
        jumping = np.where(self._cliffs & ~self.occupied, np.float32(_CLIFF_COST), walking)
        return {"walking": walking, "tracked": walking, "jumping": jumping}

    def update(self) -> bool:
        """Catches up with the game, and says whether anything has changed."""
        bot = self._bot
        planned = self._places(bot.placeholders, is_neutral=False)
        standing = self._places([*bot.structures, *bot.enemy_structures], is_neutral=False)
        standing |= self._places(
            [*bot.resources, *bot.destructables, *bot.watchtowers], is_neutral=True
        )
        for effect in bot.state.effects:
            if effect.id == "FORCEFIELD":
                standing.update((0, x, y) for x, y in effect.positions)
        pathing = bot.game_info.pathing_grid.data_numpy
        planned -= standing
        is_same = standing | planned == self._standing.keys() and planned == self._planned
        if is_same and self.bare.any() and np.array_equal(pathing, self._pathing):
            return False

        self._pathing, self._planned = pathing.copy(), planned
        self._allowed |= pathing != 0
        self._standing = {it: self._standing.get(it) or self._lay(it) for it in standing | planned}
        bare = self._allowed.copy()
        for hidden in self._under_rocks:
            # Once the game shows any of that ground, it knows better than the guess.
            if not bare[hidden].any():
                bare[hidden] = True
        if not np.array_equal(bare, self.bare):
            self.bare, self._cliffs = bare, _cliffs(bare, self._height)
        self.walkable, self.occupied = bare.copy(), np.zeros_like(bare)
        for place, (cells, blocks) in self._standing.items():
            self.occupied[cells] = True
            if blocks and place not in planned:
                self.walkable[cells] = False
        return True

    def _places(self, units: Any, *, is_neutral: bool) -> set[_Standing]:
        """By type and place, since a unit gets a new tag when it comes into sight."""
        places, footprints = set(), self._footprints
        for unit in units:
            proto = unit._proto
            kind, at = proto.unit_type, proto.pos
            if kind not in footprints:
                footprints[kind] = (
                    _footprints.of_neutral(unit)
                    if is_neutral
                    else _footprints.of_structure(self._bot, unit)
                )
            if footprints[kind]:
                places.add((kind, at.x, at.y))
        return places

    def _lay(self, place: _Standing) -> tuple[Index, bool]:
        kind, x, y = place
        footprint = self._footprints[kind]
        assert footprint
        return footprint.cells((x, y), self._allowed.shape), footprint.blocks

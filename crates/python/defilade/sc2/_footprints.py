"""Which cells a building, a resource or a rock stands on. The game does not say."""

import math
import re
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sc2.bot_ai import BotAI
from sc2.ids.unit_typeid import UnitTypeId
from sc2.unit import Unit

Index = tuple[NDArray[np.intp], NDArray[np.intp]]

# Takes the offsets of cells' centres from a thing's own, and says which cells it covers.
_Covers = Callable[[Any, Any], Any]

# No footprint reaches further from its centre.
REACH = 7


class Footprint(NamedTuple):
    """A shape on the ground. Nothing can be built on it, and it may stop walkers too."""

    covers: _Covers
    blocks: bool = True

    def cells(self, center: tuple[float, float], shape: tuple[int, ...]) -> Index:
        """Its rows and columns, when its centre is at a point on a map of this shape."""
        x, y = center
        rows = np.arange(max(int(y) - REACH, 0), min(int(y) + REACH + 1, shape[0]))
        columns = np.arange(max(int(x) - REACH, 0), min(int(x) + REACH + 1, shape[1]))
        down, across = np.nonzero(self.covers(columns + 0.5 - x, rows[:, None] + 0.5 - y))
        return rows[down], columns[across]


def _box(width: int, height: int) -> _Covers:
    # Town halls and the largest rocks have no corner cells.
    diagonal = (width + height) / 2 - (1.5 if min(width, height) >= 5 else 0)

    def covers(x: Any, y: Any) -> Any:
        inside = (-width / 2 <= x) & (x < width / 2) & (-height / 2 <= y) & (y < height / 2)
        return inside & (abs(x) + abs(y) <= diagonal)

    return covers


def _band(slope: int) -> _Covers:
    return lambda x, y: (abs(x - slope * y) <= 3) & (abs(x + slope * y) <= 9)


FORCE_FIELD = Footprint(lambda x, y: np.hypot(x, y) <= 1.5)


def side(bot: BotAI, kind: UnitTypeId) -> int | None:
    """The side of a building that a worker can start, as the game's data gives it."""
    data = bot.game_data.units.get(kind.value)
    radius = data.footprint_radius if data else None
    # The radius of an add-on takes in the building that it is added to.
    return round(2 * radius) if radius and radius < 3 else None


def of_structure(bot: BotAI, unit: Unit) -> Footprint | None:
    """The footprint of a player's building."""
    name = unit.type_id.name
    if name.endswith(("FLYING", "UPROOTED")):
        return None
    if name.startswith("CREEPTUMOR"):
        return Footprint(_box(1, 1), blocks=False)
    # The data has no side for what is morphed or added on, but those of each size look alike.
    by_radius = 5 if unit.radius >= 2.25 else 3 if unit.radius >= 1.5 else 2
    cells = side(bot, unit.type_id) or by_radius
    return Footprint(_box(cells, cells), blocks=name != "SUPPLYDEPOTLOWERED")


def of_neutral(unit: Unit) -> Footprint | None:
    """The footprint of a resource, a tower or a rock. A rock's shape is in its name."""
    name = unit.type_id.name
    if unit.is_mineral_field:
        return Footprint(_box(2, 1))
    if unit.is_vespene_geyser:
        return Footprint(_box(3, 3))
    if name.startswith("UNBUILDABLE"):
        return Footprint(_box(2, 2), blocks=False)
    if not unit.is_structure or name.endswith("LOWERED") or "ZONEFLYING" in name:
        return None
    if "HUGE" in name:
        if "DIAGONAL" in name:
            # BLUR runs from the bottom left to the upper right, and the game's y grows upward.
            return Footprint(_band(1 if "BLUR" in name else -1))
        return Footprint(_box(4, 12) if "VERTICAL" in name else _box(12, 4))
    if size := re.search(r"([1-6])X([1-6])", name.replace("EX1", "")):
        short, long = int(size[1]), int(size[2])
        return Footprint(_box(long, short) if "HORIZONTAL" in name else _box(short, long))
    cells = min(math.floor(2 * unit.radius), 6)
    return Footprint(_box(cells, cells)) if cells else None

"""The game's rules for where a building may go."""

import numpy as np
from sc2.bot_ai import BotAI
from sc2.constants import ALL_GAS
from sc2.data import Race
from sc2.ids.unit_typeid import UnitTypeId

from defilade._arrays import Floats, Mask
from defilade.errors import InputError
from defilade.sc2 import _footprints
from defilade.sc2._ground import LEVEL, Ground, grown

_TOWN_HALLS = {UnitTypeId.COMMANDCENTER, UnitTypeId.HATCHERY, UnitTypeId.NEXUS}
# The cells that must lie between a town hall and a resource.
_RESOURCE_GAP = 3


def side(bot: BotAI, kind: UnitTypeId) -> int:
    """The side of a building that is placed freely."""
    cells = _footprints.side(bot, kind)
    if not cells or kind in ALL_GAS:
        raise InputError(f"{kind.name} is not a building that a worker places on open ground")
    return cells


def distances(shape: tuple[int, ...], x: float, y: float) -> Floats:
    """The distance of each cell's centre from a point."""
    rows, columns = (np.arange(count, dtype=np.float32) + 0.5 for count in shape)
    return np.hypot(columns - x, rows[:, None] - y, dtype=np.float32)


def free(bot: BotAI, ground: Ground, margin: int = 0) -> Mask:
    """The cells that may be built on, and are over `margin` from anything that stands."""
    free: Mask = (bot.game_info.placement_grid.data_numpy != 0) & ~grown(ground.occupied, margin)
    return free


def allowed(bot: BotAI, kind: UnitTypeId) -> Mask:
    """The cells where creep, power and resources allow a type of building."""
    race, creep = bot.game_data.units[kind.value].race, bot.state.creep.data_numpy != 0
    cells: Mask = creep if race == Race.Zerg else ~creep
    if kind == UnitTypeId.HATCHERY:
        cells = np.ones_like(creep)
    if kind in _TOWN_HALLS:
        resources = np.zeros_like(creep)
        for unit in bot.resources:
            if footprint := _footprints.of_neutral(unit):
                resources[footprint.cells(unit.position_tuple, creep.shape)] = True
        return cells & ~grown(resources, _RESOURCE_GAP)
    if race == Race.Protoss and kind != UnitTypeId.PYLON:
        powered, height = np.zeros_like(creep), bot.game_info.terrain_height.data_numpy
        for source in bot.state.psionic_matrix.sources:
            x, y = source.position
            # Power does not reach up a cliff.
            is_level = height <= int(height[int(y), int(x)]) + LEVEL // 2
            powered |= (distances(creep.shape, x, y) <= source.radius) & is_level
        cells = cells & powered
    return cells

"""A real python-sc2 bot on a recorded first frame, to which armies can be added."""

import functools
import itertools
import lzma
import os
import pickle
from pathlib import Path

import numpy as np
from sc2.bot_ai import BotAI
from sc2.client import Client
from sc2.game_data import GameData
from sc2.game_info import GameInfo
from sc2.game_state import GameState
from sc2.ids.unit_typeid import UnitTypeId as Type

ROOT = Path(__file__).parents[3]
CORPUS = Path(os.environ.get("DEFILADE_CORPUS") or ROOT.parent / "shared/corpus")
MAPS = [
    "2000AtmospheresAIE",
    "AcropolisLE",
    "BerlingradAIE",
    "EverDreamLE",
    "GoldenauraAIE",
    "LightshadeAIE",
]
US, NEUTRAL, THEM = 1, 3, 4
LOOPS_PER_SECOND = 22.4

# The radius and the health, which the game's data does not hold.
BODIES = {
    Type.BANELING: (0.375, 30),
    Type.BARRACKS: (1.8125, 1000),
    Type.BUNKER: (1.8125, 400),
    Type.COLOSSUS: (1, 350),
    Type.LURKERMPBURROWED: (0.75, 190),
    Type.MARAUDER: (0.5625, 125),
    Type.MARINE: (0.375, 45),
    Type.MUTALISK: (0.5, 120),
    Type.ORBITALCOMMAND: (2.75, 1500),
    Type.PHOTONCANNON: (1.125, 300),
    Type.REAPER: (0.375, 60),
    Type.ROACH: (0.625, 145),
    Type.SIEGETANK: (0.875, 175),
    Type.STALKER: (0.625, 160),
    Type.SUPPLYDEPOT: (1.25, 400),
    Type.SUPPLYDEPOTLOWERED: (1.25, 400),
    Type.THOR: (1, 400),
    Type.VIKINGFIGHTER: (0.75, 135),
    Type.ZEALOT: (0.5, 150),
    Type.ZERGLING: (0.375, 35),
}
FLIERS = {Type.MUTALISK, Type.VIKINGFIGHTER}


@functools.cache
def _replies(name):
    with lzma.open(CORPUS / f"sc2/{name}.xz") as file:
        return pickle.load(file)


def _copy(message):
    copy = type(message)()
    copy.CopyFrom(message)
    return copy


class Game:
    """Edit its `raw` observation, and `step` shows that to the bot as the game would."""

    def __init__(self, name=MAPS[0], bot=None):
        data, info, observation = _replies(name)
        self.info, self._observation = _copy(info), _copy(observation)
        self.raw = self._observation.observation.raw_data
        self._tags = itertools.count(1 << 33)
        self.bot = bot = bot or BotAI()
        bot._initialize_variables()
        bot._prepare_start(Client(True), 1, GameInfo(self.info.game_info), GameData(data.data))
        self.step(0)
        bot._prepare_first_step()

    def add(self, kind, point, alliance=THEM, **fields):
        """Gives the new unit's tag."""
        radius, health = BODIES[kind]
        usual = {"display_type": 1, "cloak": 3, "build_progress": 1, "is_flying": kind in FLIERS}
        unit = self.raw.units.add(
            tag=next(self._tags),
            unit_type=kind.value,
            alliance=alliance,
            radius=radius,
            **{"health": health, "health_max": health, **usual, **fields},
        )
        unit.pos.x, unit.pos.y = point
        return unit.tag

    def remove(self, *tags):
        for index in reversed(range(len(self.raw.units))):
            if self.raw.units[index].tag in tags:
                del self.raw.units[index]

    def reveal(self):
        sight = self.raw.map_state.visibility
        sight.data = bytes([2]) * len(sight.data)

    def set_pathing(self, grid):
        self.info.game_info.start_raw.pathing_grid.data = np.packbits(grid).tobytes()

    def step(self, seconds=0.1):
        self._observation.observation.game_loop += round(seconds * LOOPS_PER_SECOND)
        self.bot._prepare_step(GameState(_copy(self._observation)), self.info)

    def unit(self, tag):
        return self.bot.all_units.by_tag(tag)

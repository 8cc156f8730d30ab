"""Keeps a board in step with a game.

Every unit is on the board under its own tag, and adds nothing to any layer. Each enemy weapon and
spell is a further unit, whose kind is its layer and reach and whose strength is its damage a
second. So the rules are the same for every game, and no new type or upgrade needs a reload.
"""

import functools
import math
from typing import Any

import numpy as np
from sc2.bot_ai import BotAI
from sc2.ids.unit_typeid import UnitTypeId
from sc2.unit import Unit

from defilade.board import Board
from defilade.sc2._ground import Ground
from defilade.sc2._memory import Memory
from defilade.sc2._weapons import SPELLS, Armory

# A reach is rounded up to a whole number of steps.
_STEPS_PER_CELL = 4
_MAX_STEPS = 24 * _STEPS_PER_CELL
# Past its reach, a threat falls to 0 over this distance. So no part of a safe cell is in range.
_FADE = 1

_KINDS = {layer: [f"{layer}-{it}" for it in range(_MAX_STEPS + 1)] for layer in ("ground", "air")}
# The game's own tags leave these bits clear.
_TAG_BITS = {"ground": 1 << 61, "air": 1 << 62}
_SPELL_BIT = 1 << 63

_JUMPERS = {UnitTypeId.REAPER.value, UnitTypeId.COLOSSUS.value}


def class_of(unit: Unit) -> str:
    """How a unit moves."""
    proto = unit._proto
    return "flying" if proto.is_flying else "jumping" if proto.unit_type in _JUMPERS else "walking"


@functools.lru_cache(1024)
def _kind(layer: str, reach: float) -> str:
    return _KINDS[layer][min(math.ceil(reach * _STEPS_PER_CELL), _MAX_STEPS)]


def _rules() -> dict[str, Any]:
    templates = {}
    kinds: dict[str, Any] = {it: {"class": it} for it in ("walking", "jumping", "flying")}
    for steps in range(_MAX_STEPS + 1):
        name, reach = f"reach-{steps}", steps / _STEPS_PER_CELL
        templates[name] = {"curve": {"plateau": reach}, "radius": reach + _FADE}
        for layer, names in _KINDS.items():
            kinds[names[steps]] = {"layers": {layer: {"template": name}}}
    return {
        "classes": ["jumping"],
        "factions": {"names": ["us", "them"]},
        "templates": templates,
        "layers": {
            "ground": {"kind": "influence"},
            "air": {"kind": "influence"},
            "footing": {"kind": "passability"},
        },
        "kinds": kinds,
    }


class Mirror:
    """A board, and what it was last told."""

    def __init__(self, bot: BotAI, margin: float, memory: float) -> None:
        self._bot, self._margin, self._time = bot, margin, bot.time
        self._memory = Memory(memory)
        self.armory, self.ground = Armory(bot), Ground(bot)
        self.board = Board(_rules(), self.ground.terrain())
        self.costs = self.ground.costs()
        self.remembered: list[Unit] = []
        self.enemies: list[Unit] = []

    def update(self) -> None:
        """Catches up with the bot's present frame."""
        bot, margin = self._bot, self._margin
        if self.ground.update():
            old, self.costs = self.costs, self.ground.costs()
            changed = np.any([old[name] != new for name, new in self.costs.items()], axis=0)
            self.board.edit(changed, costs=self.costs)
        self.remembered = self._memory.update(bot)
        self.enemies = [*bot.all_enemy_units, *self.remembered]

        rows: list[tuple[int, str, str | None, float, float, float]] = []
        for unit in bot.all_own_units:
            at = unit._proto.pos
            rows.append((unit._proto.tag, class_of(unit), "us", at.x, at.y, 1.0))
        for unit in self.enemies:
            proto = unit._proto
            tag, at, radius = proto.tag, proto.pos, proto.radius
            x, y = at.x, at.y
            rows.append((tag, class_of(unit), "them", x, y, 1.0))
            for layer, range_, strength in self.armory.arms(unit).threats:
                kind = _kind(layer, range_ + radius + margin)
                rows.append((tag | _TAG_BITS[layer], kind, None, x, y, strength))
        for effect in bot.state.effects:
            spell = SPELLS.get(effect.id)
            if spell and (spell.hurts_caster or not effect.is_mine):
                radius = max(effect.radius, spell.least_radius)
                for layer, strength in ("ground", spell.ground), ("air", spell.air):
                    for x, y in effect.positions if strength else ():
                        kind = _kind(layer, radius + margin)
                        rows.append((_SPELL_BIT | len(rows), kind, None, x, y, strength))

        tags, kinds, factions, xs, ys, strengths = zip(*rows, strict=True) if rows else [()] * 6
        elapsed, self._time = max(bot.time - self._time, 0), bot.time
        points = np.array([xs, ys], np.float32).T
        self.board.sync(
            tags, kinds, points, factions=factions, strengths=strengths, elapsed=elapsed
        )

"""Who wins a fight, and who shoots at what."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

from defilade import _arrays, _core
from defilade._arrays import Floats, Position
from defilade.answers import Forecast, Shot
from defilade.errors import InputError

_CLASSES = ("walking", "tracked", "flying", "3", "4", "5", "6", "7")


def _check_class(name: str) -> None:
    if name not in _CLASSES:
        raise InputError(f"unknown class {name!r}: it must be one of {_CLASSES}")


@dataclass(frozen=True, slots=True)
class Weapon:
    """One of a fighter's weapons.

    Attributes:
        damage: The damage of one hit, before bonus and armour.
        cooldown: The seconds from one shot to the next.
        range: How far it reaches.
        targets: The classes that it can hit, such as `["flying"]`. By default all.
        min_range: How near a target may be.
        hits: How many hits make a shot. Armour counts against each.
        bonus: What each hit adds against a target that has one of `bonus_against`.
        bonus_against: Bits of the targets' `attributes`.
    """

    damage: float
    cooldown: float
    range: float
    _: KW_ONLY
    targets: Sequence[str] | None = None
    min_range: float = 0.0
    hits: int = 1
    bonus: float = 0.0
    bonus_against: int = 0

    def __post_init__(self) -> None:
        if self.targets is not None:
            names = [self.targets] if isinstance(self.targets, str) else self.targets
            object.__setattr__(self, "targets", tuple(names))
            for name in self.targets:
                _check_class(name)
        _arrays.whole("hits", self.hits, 2**16 - 1)
        _arrays.whole("bonus_against", self.bonus_against)

    @property
    def rate(self) -> float:
        """Its damage a second, before bonus and armour: the usual strength of its threat."""
        return self.damage * self.hits / self.cooldown

    def threat(self, radii: float = 0.0, fade: float = 1.0) -> dict[str, Any]:
        """A template for the rules, which is 1 wherever it can hit and falls to 0 over `fade`.

        `radii` is the shooter's radius plus that of the unit that will read the threat.
        """
        curve, radius = _core.threat(self, radii, fade)
        return {"curve": json.loads(curve), "radius": radius, "world_units": True}


@dataclass(slots=True)
class Fighter:
    """A unit as a fight sees it.

    Attributes:
        point: Where it is.
        health: Its health and shields together.
        weapons: It uses the best of these that can reach its target.
        radius: The radius of its body.
        class_: `"walking"`, `"tracked"`, `"flying"`, or `"3"` to `"7"`.
        armor: What is taken off each hit on it.
        attributes: Up to 32 bits that the game names, such as light, for weapons' bonuses.
        speed: In world units a second.
        ready_in: The seconds until it can act.
        worth: What killing it is worth to `focus_fire`. By default its best weapon's rate.
    """

    point: Position
    health: float
    weapons: Sequence[Weapon] = ()
    _: KW_ONLY
    radius: float = 0.0
    class_: str = "walking"
    armor: float = 0.0
    attributes: int = 0
    speed: float = 0.0
    ready_in: float = 0.0
    worth: float | None = None

    def __post_init__(self) -> None:
        _check_class(self.class_)

    def weapon_against(self, target: "Fighter") -> Weapon | None:
        """The weapon that hurts a target fastest from where both stand, if any can hit it."""
        index = _core.weapon_against(self, target)
        return None if index is None else self.weapons[index]


def forecast(
    ours: Iterable[Fighter], theirs: Iterable[Fighter], seconds: float = math.inf
) -> Forecast[Floats]:
    """Estimates who wins if both sides attack now, and what is left after at most `seconds`.

    It knows nothing of walls, splash, healing, spells or kiting.
    """
    return Forecast(*_core.forecast(list(ours), list(theirs), seconds))


def focus_fire(shooters: Iterable[Fighter], targets: Iterable[Fighter]) -> list[Shot | None]:
    """Each shooter's next shot, chosen to kill what is worth most and to waste little.

    A shooter gets `None` if it is not ready, or all that it can hit die without it.
    """
    return [shot and Shot(*shot) for shot in _core.focus_fire(list(shooters), list(targets))]

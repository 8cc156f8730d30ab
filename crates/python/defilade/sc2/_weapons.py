"""What each unit and spell can hit, and how hard. Times are in the seconds of `BotAI.time`."""

from dataclasses import replace
from typing import NamedTuple

from sc2.bot_ai import BotAI
from sc2.constants import DAMAGE_BONUS_PER_UPGRADE, IS_ARMORED, IS_LIGHT, IS_VISIBLE
from sc2.data import TargetType
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId
from sc2.unit import Unit

from defilade.army import Fighter, Weapon

# The game's data is for its "normal" speed, and the ladder plays this much faster.
_FASTER = 1.4
_LOOPS_PER_SECOND = 22.4

# A colossus is so tall that every weapon hits it, so it has a class of its own in a fight.
_TALL = "3"
_GROUND, _AIR = ("walking", _TALL), ("flying", _TALL)
_TARGETS = {TargetType.Ground.value: _GROUND, TargetType.Air.value: _AIR}

_LIGHT, _ARMORED = 1 << IS_LIGHT, 1 << IS_ARMORED
_BANELING = Weapon(16, 1, 2.2, targets=_GROUND, bonus=19, bonus_against=_LIGHT)

# For the units that have no weapon in some or all versions of the game's data. A bunker is taken to
# hold four marines, and a carrier eight interceptors.
_UNLISTED = {
    UnitTypeId.BANELING: [_BANELING],
    UnitTypeId.BANELINGBURROWED: [_BANELING],
    UnitTypeId.BATTLECRUISER: [
        Weapon(8, 0.16, 6, targets=_GROUND),
        Weapon(5, 0.16, 6, targets=_AIR),
    ],
    UnitTypeId.BUNKER: [Weapon(6, 0.61, 6, hits=4)],
    UnitTypeId.CARRIER: [Weapon(5, 2.14, 8, hits=16)],
    UnitTypeId.DISRUPTORPHASED: [Weapon(145, 21, 1.5, targets=_GROUND)],
    UnitTypeId.ORACLE: [Weapon(15, 0.61, 4, targets=_GROUND, bonus=7, bonus_against=_LIGHT)],
    UnitTypeId.SENTRY: [Weapon(6, 0.71, 5)],
    UnitTypeId.VOIDRAY: [Weapon(6, 0.36, 6, bonus=4, bonus_against=_ARMORED)],
    UnitTypeId.WIDOWMINEBURROWED: [Weapon(125, 29, 5)],
}
# These fire so seldom that their damage a second hides the danger. Their threat is one whole shot.
_BURSTS = {UnitTypeId.DISRUPTORPHASED, UnitTypeId.WIDOWMINEBURROWED}
_NEED_POWER = {UnitTypeId.PHOTONCANNON.value}

# The game hides the health of what is cloaked or in the fog.
_UNKNOWN_HEALTH = 150


class Spell(NamedTuple):
    """The threat in an effect's area. The least radius is for those that the game gives none."""

    ground: float
    air: float
    least_radius: float
    hurts_caster: bool


SPELLS: dict[EffectId | str, Spell] = {
    EffectId.LIBERATORTARGETMORPHDELAYPERSISTENT: Spell(65, 0, 5, hurts_caster=False),
    EffectId.LIBERATORTARGETMORPHPERSISTENT: Spell(65, 0, 5, hurts_caster=False),
    EffectId.LURKERMP: Spell(20, 0, 0.5, hurts_caster=False),
    EffectId.NUKEPERSISTENT: Spell(300, 300, 8, hurts_caster=True),
    EffectId.PSISTORMPERSISTENT: Spell(28, 28, 1.5, hurts_caster=True),
    EffectId.RAVAGERCORROSIVEBILECP: Spell(60, 60, 0.5, hurts_caster=True),
    "KD8CHARGE": Spell(5, 0, 2, hurts_caster=False),
    "PARASITICBOMB": Spell(0, 17, 3, hurts_caster=False),
}


class Threat(NamedTuple):
    """The damage a second that a unit does in one layer, out to a range from its edge."""

    layer: str
    range: float
    strength: float


class Arms(NamedTuple):
    """All that follows from a unit's type and its level of attack."""

    weapons: list[Weapon]
    threats: list[Threat]


UNARMED = Arms([], [])


class Armory:
    """Reads the game's data, once for each type and level."""

    def __init__(self, bot: BotAI) -> None:
        self._bot = bot
        self._arms: dict[tuple[int, int], Arms] = {}

    def arms(self, unit: Unit) -> Arms:
        """What a unit can fire now."""
        proto = unit._proto
        key = proto.unit_type, proto.attack_upgrade_level
        if proto.is_hallucination or proto.build_progress < 1:
            return UNARMED
        # Nothing in the fog is reported as powered.
        if key[0] in _NEED_POWER and not proto.is_powered and proto.display_type == IS_VISIBLE:
            return UNARMED
        if key not in self._arms:
            self._arms[key] = self._read(unit.type_id, key[1])
        return self._arms[key]

    def fighter(self, unit: Unit) -> Fighter:
        """A unit as a fight sees it."""
        proto, data = unit._proto, self._bot.game_data.units[unit._proto.unit_type]._proto
        is_tall = proto.unit_type == UnitTypeId.COLOSSUS.value
        return Fighter(
            unit.position_tuple,
            proto.health + proto.shield if proto.health_max else _UNKNOWN_HEALTH,
            self.arms(unit).weapons,
            radius=proto.radius,
            class_=_TALL if is_tall else "flying" if unit.is_flying else "walking",
            armor=data.armor + proto.armor_upgrade_level,
            attributes=sum(1 << it for it in set(data.attributes)),
            speed=data.movement_speed * _FASTER,
            ready_in=max(proto.weapon_cooldown, 0) / _LOOPS_PER_SECOND,
        )

    def _read(self, kind: UnitTypeId, level: int) -> Arms:
        if kind == UnitTypeId.INTERCEPTOR:
            # Its carrier has its weapons.
            return UNARMED
        weapons = []
        for listed in self._bot.game_data.units[kind.value]._proto.weapons:
            gains = DAMAGE_BONUS_PER_UPGRADE.get(kind, {}).get(listed.type, {})
            weapon = Weapon(
                listed.damage + level * gains.get(None, 1),
                listed.speed / _FASTER,
                listed.range,
                targets=_TARGETS.get(listed.type),
                hits=listed.attacks,
            )
            for bonus in listed.damage_bonus[:1]:
                extra = bonus.bonus + level * gains.get(bonus.attribute, 0)
                weapon = replace(weapon, bonus=extra, bonus_against=1 << bonus.attribute)
            if weapon.cooldown > 0:
                weapons.append(weapon)
        weapons = weapons or _UNLISTED.get(kind, [])

        threats = []
        for layer, class_ in ("ground", "walking"), ("air", "flying"):
            if able := [it for it in weapons if it.targets is None or class_ in it.targets]:
                strength = max(it.damage if kind in _BURSTS else it.rate for it in able)
                threats.append(Threat(layer, max(it.range for it in able), strength))
        return Arms(weapons, threats)

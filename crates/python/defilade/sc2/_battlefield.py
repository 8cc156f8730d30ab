"""The questions that a StarCraft II bot asks."""

import functools
import math
from collections.abc import Iterable, Sequence
from typing import Literal, NamedTuple, TypeAlias

import numpy as np
from sc2.bot_ai import BotAI
from sc2.constants import IS_VISIBLE
from sc2.ids.unit_typeid import UnitTypeId
from sc2.position import Point2
from sc2.unit import Unit
from sc2.units import Units

from defilade import _arrays, army
from defilade._arrays import Floats, Point
from defilade.answers import Route
from defilade.board import Board
from defilade.errors import InputError
from defilade.heat import Heat
from defilade.regions import Ramp, Region, Regions
from defilade.rules import Question
from defilade.sc2 import _sites
from defilade.sc2._ground import LEVEL
from defilade.sc2._mirror import Mirror, class_of
from defilade.terrain import Terrain

Mover: TypeAlias = Literal["ground", "air", "jumper"]
Place: TypeAlias = Unit | Sequence[float]

# How far a start or a goal that is inside a building is moved to reach open ground.
_SNAP = 4
_MAX_MARGIN = 8
# How much of the map round a ramp's top is looked at for ways past a wall.
_WALL_SURROUNDINGS = 18


class _Way(NamedTuple):
    """How someone moves, and which layers hurt it."""

    class_: str
    layers: tuple[str, ...]

    def weights(self, weight: float = 1.0) -> dict[str, float]:
        return dict.fromkeys(self.layers, weight)


_WAYS = {
    "ground": _Way("walking", ("ground",)),
    "air": _Way("flying", ("air",)),
    "jumper": _Way("jumping", ("ground",)),
}
_WAY_OF_CLASS = {way.class_: way for way in _WAYS.values()}


def _way(who: Place | None, mover: Mover | None) -> _Way:
    if mover is not None or not isinstance(who, Unit):
        if (mover or "ground") not in _WAYS:
            raise InputError(f"`mover` must be one of {list(_WAYS)}, not {mover!r}")
        return _WAYS[mover or "ground"]
    class_ = class_of(who)
    if class_ == "jumping" and who.type_id == UnitTypeId.COLOSSUS:
        return _Way(class_, ("ground", "air"))
    return _WAY_OF_CLASS[class_]


def _point(place: Place) -> Point:
    if isinstance(place, Unit):
        at = place._proto.pos
        return at.x, at.y
    x, y = place
    return float(x), float(y)


@functools.lru_cache(256)
def _spot_question(way: _Way, within: float, limit: float | None) -> Question:
    """For the nearest cell with a threat of at most `limit`, or with none for the safest."""
    # A jumper crosses cliffs, but cannot stop on one.
    footing = (
        [{"layer": "footing.walking.open", "at_least": 1}] if way.class_ == "jumping" else None
    )
    return Question(
        "best",
        class_=way.class_,
        weights=way.weights(-1),
        walk=within,
        filters=footing,
        nearest=None if limit is None else {"at_least": -limit},
    )


@functools.lru_cache(256)
def _route_question(way: _Way, radius: float, caution: float) -> Question:
    # A walker that fits in one cell needs no body, and its routes are quicker without.
    body = radius if way.class_ == "walking" and radius > 0.5 else None
    return Question(
        "path",
        class_=way.class_,
        body=body,
        corners=body and "round",
        avoid=way.weights(caution),
        snap=_SNAP,
        smooth=True,
    )


class Battlefield:
    """A board that follows a python-sc2 bot's game. Make it in `on_start`.

    A threat is the enemy's damage a second in a cell. Where a method takes a place, that is a unit
    or an `(x, y)`. A unit moves and is hurt in its own way, and a point is taken to be a walker,
    unless `mover` says otherwise.

    Args:
        bot: The bot.
        margin: What is added to the range of every threat, for the radius of our own units and
            for safety. It is from 0 to 8.
        memory: The seconds for which an enemy that is out of sight is remembered.
    """

    def __init__(self, bot: BotAI, *, margin: float = 1.0, memory: float = 20.0) -> None:
        if not (0 <= margin <= _MAX_MARGIN and memory >= 0):
            raise InputError(f"`margin` must be from 0 to {_MAX_MARGIN}, and `memory` 0 or more")
        self._bot, self._mirror = bot, Mirror(bot, margin, memory)
        self._squads = {"ours": army.Squads(), "theirs": army.Squads()}
        self.update()

    def update(self) -> None:
        """Catches up with the game. Call it first in each `on_step`."""
        self._mirror.update()
        self._unseen = {unit.tag for unit in self._mirror.remembered}
        self._threats: dict[_Way, Floats] = {}
        self._bodies: army.BodyIndex | None = None

    @property
    def board(self) -> Board:
        """The board, for any other question. Each unit is on it under its tag.

        Its layers are `ground` and `air`, its factions `us` and `them`, and its classes `walking`,
        `jumping` and `flying`.
        """
        return self._mirror.board

    # Threat

    def threat(self, place: Place, *, mover: Mover | None = None) -> float:
        """The threat at a place."""
        way, (x, y) = _way(place, mover), _point(place)
        # Bots ask this for every unit, and one copy a frame costs less than a call each.
        threats = self._threats.get(way)
        if threats is None:
            threats = self._threats[way] = self.board.layer(way.weights())
        if not (0 <= y < threats.shape[0] and 0 <= x < threats.shape[1]):
            raise InputError(f"the point ({x}, {y}) is off the map")
        return float(threats[int(y), int(x)])

    def is_safe(self, place: Place, *, mover: Mover | None = None, limit: float = 0.0) -> bool:
        """Whether the threat at a place is at most `limit`."""
        return self.threat(place, mover=mover) <= limit

    def threat_map(self, mover: Mover = "ground") -> Floats:
        """The threat in every cell, indexed `[y, x]`. It is infinite where the mover cannot go."""
        way = _way(None, mover)
        threat = self.board.layer(way.weights())
        threat[np.isinf(self.board.costs(way.class_))] = np.inf
        return threat

    def heat(self, mover: Mover = "ground", *, routes: Iterable[Route] = ()) -> Heat:
        """The threat as a picture, with both sides' units. The game's north is at the bottom."""
        way = _way(None, mover)
        sides = {"ours": self._bot.units, "theirs": self._mirror.enemies}
        marks = {name: [_point(it) for it in units] for name, units in sides.items() if units}
        title = f"{mover} threat"
        return self.board.heat(
            way.weights(), title=title, routes=routes, marks=marks, class_=way.class_
        )

    # Moving

    def nearest_safe_spot(
        self, place: Place, *, mover: Mover | None = None, within: float = 15.0, limit: float = 0.0
    ) -> Point2 | None:
        """The nearest spot with a threat of at most `limit`, if a move of `within` reaches one."""
        return self._spots([place], mover, within, limit)[0]

    def safest_spots(
        self, places: Iterable[Place], *, mover: Mover | None = None, within: float = 6.0
    ) -> list[Point2]:
        """For each of many, the spot with the least threat that a move of `within` reaches."""
        places = list(places)
        spots = self._spots(places, mover, within, None)
        return [
            Point2(_point(it)) if spot is None else spot
            for it, spot in zip(places, spots, strict=True)
        ]

    def route(
        self, start: Place, goal: Place, *, mover: Mover | None = None, caution: float = 1.0
    ) -> Route | None:
        """The best way round the threat, or `None` if there is no way.

        Each point of threat makes a cell count as `caution` cells more. At 0 it is the shortest.
        """
        radius = start.radius if isinstance(start, Unit) else 0.0
        question = _route_question(_way(start, mover), radius, caution)
        return self.board.ask(question, _point(start), target=_point(goal)) or None

    def next_point(
        self,
        start: Place,
        goal: Place,
        *,
        mover: Mover | None = None,
        caution: float = 1.0,
        ahead: float = 4.0,
    ) -> Point2 | None:
        """The point to move to now: about `ahead` along the `route`, or `None` if there is none."""
        route = self.route(start, goal, mover=mover, caution=caution)
        if route is None:
            return None
        points, is_jumper = route.points, _way(start, mover).class_ == "jumping"
        along = np.concatenate([[0], np.hypot(*np.diff(points, axis=0).T).cumsum()])
        for distance in np.arange(max(ahead, 0), along[-1]):
            x, y = (float(np.interp(distance, along, axis)) for axis in points.T)
            # An order to a cliff's face would stop a jumper at its foot.
            if not is_jumper or self._mirror.ground.walkable[int(y), int(x)]:
                return Point2((x, y))
        x, y = _point(goal)
        return Point2(
            (x, y) if route.cells[-1].tolist() == [int(x), int(y)] else points[-1].tolist()
        )

    def _spots(
        self, places: list[Place], mover: Mover | None, within: float, limit: float | None
    ) -> list[Point2 | None]:
        groups: dict[_Way, list[int]] = {}
        for index, place in enumerate(places):
            groups.setdefault(_way(place, mover), []).append(index)
        spots: list[Point2 | None] = [None] * len(places)
        for way, indices in groups.items():
            cells = self.board.cells([_point(places[index]) for index in indices])
            self._step_out_of_walls(cells, way.class_)
            found = self.board.spots(_spot_question(way, within, limit), cells)
            for index, point in zip(indices, found.points.tolist(), strict=True):
                spots[index] = None if math.isnan(point[0]) else Point2(point)
        return spots

    def _step_out_of_walls(self, cells: _arrays.Cells, class_: str) -> None:
        """A unit that hugs a building or a cliff may have its centre in a closed cell."""
        costs = self._mirror.costs.get(class_)
        if costs is None:
            return
        for index in np.flatnonzero(np.isinf(costs[cells[:, 1], cells[:, 0]])):
            nearest = Question("best", class_=class_, radius=_SNAP, recipe=[{"prefer_near": 1}])
            if spot := self.board.ask(nearest, cells[index]):
                cells[index] = spot.cell

    # Enemies and fights

    @property
    def enemies(self) -> Units:
        """The enemy's units and buildings, in sight or remembered."""
        return Units(self._mirror.enemies, self._bot)

    @property
    def remembered(self) -> Units:
        """The enemy units that are out of sight, each as it was last seen."""
        return Units(self._mirror.remembered, self._bot)

    def enemies_near(self, place: Place, distance: float) -> Units:
        """The `enemies` within a distance of a place, from edge to edge."""
        enemies = self._mirror.enemies
        if self._bodies is None:
            self._bodies = army.BodyIndex(
                [_point(it) for it in enemies], [it.radius for it in enemies]
            )
        radius = place.radius if isinstance(place, Unit) else 0.0
        near = self._bodies.within(_point(place), distance, radius=radius)
        return Units([enemies[index] for index in near.tolist()], self._bot)

    def in_range(self, unit: Unit, *, bonus: float = 0.0) -> Units:
        """The enemies in sight that a unit could hit now, if its range were `bonus` longer."""
        found = {}
        for layer, range_, _ in self._mirror.armory.arms(unit).threats:
            for enemy in self.enemies_near(unit, max(range_ + bonus, 0)):
                is_hit = enemy.is_flying == (layer == "air") or enemy.type_id == UnitTypeId.COLOSSUS
                if is_hit and self._is_target(enemy):
                    found[enemy.tag] = enemy
        return Units(found.values(), self._bot)

    def fighter(self, unit: Unit) -> army.Fighter:
        """A unit of either side, for the functions of `defilade.army`."""
        return self._mirror.armory.fighter(unit)

    def forecast(self, ours: Iterable[Unit], theirs: Iterable[Unit]) -> army.Forecast[Floats]:
        """How a fight between these units would end, if both sides attacked now."""
        return army.forecast(map(self.fighter, ours), map(self.fighter, theirs))

    def can_win(self, ours: Iterable[Unit], theirs: Iterable[Unit], *, by: float = 0.0) -> bool:
        """Whether we would be the side that is left, with over the share `by` of our health."""
        forecast = self.forecast(ours, theirs)
        return forecast.winner == "ours" and forecast.margin > by

    def focus_fire(self, shooters: Iterable[Unit]) -> dict[int, Unit]:
        """The enemy for each shooter that is ready and has a shot worth taking, by its tag."""
        shooters, targets = list(shooters), list(filter(self._is_target, self._mirror.enemies))
        shots = army.focus_fire(map(self.fighter, shooters), map(self.fighter, targets))
        return {
            it.tag: targets[shot.target] for it, shot in zip(shooters, shots, strict=True) if shot
        }

    def squads(self, units: Iterable[Unit]) -> dict[int, Units]:
        """Our units in groups that stand together. A squad keeps its id from call to call."""
        return self._regroup("ours", list(units))

    def enemy_squads(self) -> dict[int, Units]:
        """The same for the enemy's units, in sight or remembered."""
        return self._regroup("theirs", [*self._bot.enemy_units, *self._mirror.remembered])

    def _regroup(self, side: str, units: list[Unit]) -> dict[int, Units]:
        by_tag = {unit.tag: unit for unit in units}
        points, radii = (
            [_point(it) for it in by_tag.values()],
            [it.radius for it in by_tag.values()],
        )
        squads = self._squads[side].update(by_tag, points, radii)
        return {it.id: Units([by_tag[tag] for tag in it.members], self._bot) for it in squads}

    def _is_target(self, enemy: Unit) -> bool:
        is_in_sight = enemy._proto.display_type == IS_VISIBLE and enemy.tag not in self._unseen
        return is_in_sight and enemy.can_be_attacked

    # Building

    def building_site(
        self,
        kind: UnitTypeId,
        near: Place,
        *,
        within: float = 15.0,
        margin: int = 1,
        addon: bool = False,
    ) -> Point2 | None:
        """The place for a building that is nearest to `near` and under no threat, if there is one.

        It heeds creep, power and resources, but not units. It lies wholly `within` that distance,
        leaves `margin` cells to all else that stands, and with `addon` has room for one.
        """
        side, (x, y) = _sites.side(self._bot, kind), self.board.points(_point(near))[0].tolist()
        distances = _sites.distances(self.board.shape, x, y)
        scores = np.where(
            (distances <= within) & (self.board.layer("ground") == 0), -distances, np.nan
        )
        free = _sites.free(
            self._bot, self._mirror.ground, _arrays.whole("margin", margin, _MAX_MARGIN)
        )
        size = side + 2 * bool(addon), side
        site = army.best_site(
            self.board, scores, size, buildable=free & _sites.allowed(self._bot, kind)
        )
        return site and Point2([corner + side / 2 for corner in site.building.cell])

    def wall(
        self, kinds: Iterable[UnitTypeId], *, ramp: Ramp | None = None, gap: bool = False
    ) -> list[tuple[UnitTypeId, Point2]] | None:
        """Where to put the fewest of some buildings to close the top of a ramp, or `None`.

        The ramp is the main one unless given. Buildings that stand there already count, and the
        list is empty if they close it. With `gap`, one cell is left for a unit to hold.
        """
        ramp, spare = ramp or self.main_ramp, [(_sites.side(self._bot, it), it) for it in kinds]
        ground, height = self._mirror.ground, self._bot.game_info.terrain_height.data_numpy
        # A wall is judged with its depots raised, and by the ways over this ramp alone.
        distances = _sites.distances(ground.bare.shape, *ramp.top)
        nearby = ground.bare & ~ground.occupied & (distances <= _WALL_SURROUNDINGS)
        labels, ends = self.regions.labels(), []
        for region in ramp.upper, ramp.lower:
            inside = nearby & (labels == region.index)
            y, x = np.unravel_index(np.argmax(np.where(inside, distances, -1)), inside.shape)
            ends.append((int(x), int(y)))
        wall = army.wall_off(
            Board("", Terrain(nearby)),
            ends[0],
            ends[1],
            ramp.top,
            [side for side, _ in spare],
            buildable=_sites.free(self._bot, ground)
            & (abs(height.astype(int) - ramp.upper.height) < LEVEL // 2),
            gap=gap,
        )
        if wall is None:
            return None
        placed = []
        for building in wall.buildings:
            index = [side for side, _ in spare].index(building.size[0])
            placed.append((spare.pop(index)[1], Point2(building.center)))
        return placed

    # The map

    @functools.cached_property
    def regions(self) -> Regions:
        """The map's regions and chokes, as they are with no minerals, rocks or buildings."""
        found: Regions = self._bare_board.ask(Question("chokes", level_height=LEVEL))
        return found

    @property
    def ramps(self) -> list[Ramp]:
        """Every ramp, those under rocks too."""
        return self.regions.ramps

    @functools.cached_property
    def main_ramp(self) -> Ramp:
        """The first ramp on the way from our start to the enemy's."""
        start, goal = self._bot.start_location, self._bot.enemy_start_locations[0]
        route = self._bare_board.ask(Question("path"), _point(start), target=_point(goal))
        for choke in self.regions.chokes_along(route.cells) if route else ():
            if choke.ramp:
                return choke.ramp
        raise InputError("there is no ramp on the way from our start to the enemy's")

    def region_at(self, place: Place) -> Region | None:
        """The region at a place, or `None` on a cliff or in a choke."""
        return self.regions.region_at(_point(place))

    def spotter_places(self, sight: float = 11.0) -> list[Point2]:
        """The high places where an overlord watches walkers that cannot see it, the best first."""
        cells = self._bare_board.ask(Question("spotter-places", range=sight, rise=LEVEL // 2))
        return [Point2(point) for point in self._bare_board.points(cells).tolist()]

    @functools.cached_property
    def _bare_board(self) -> Board:
        height = self._bot.game_info.terrain_height.data_numpy
        return Board("", Terrain(self._mirror.ground.bare, height=height))

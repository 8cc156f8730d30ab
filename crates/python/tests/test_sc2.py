"""`defilade.sc2`, with the real python-sc2 on recorded frames."""

import numpy as np
import pytest
from sc2.ids.effect_id import EffectId
from sc2.ids.unit_typeid import UnitTypeId as Type
from sc2.position import Point2
from scipy import ndimage

from defilade import InputError, Question
from defilade.sc2 import Battlefield
from recorded import MAPS, THEM, US, Game
from reference import cheapest, distances

# Open, level ground on the first map.
FIELD = Point2((103.5, 152.5))


class Scene(Game):
    def __init__(self, name=MAPS[0]):
        super().__init__(name)
        self.field = Battlefield(self.bot)

    def play(self, seconds=0.1):
        self.step(seconds)
        self.field.update()

    def is_open(self, point):
        return np.isfinite(self.field.board.costs()[int(point[1]), int(point[0])])


@pytest.fixture
def scene():
    scene = Scene()
    scene.remove(*scene.bot.destructables.closer_than(10, FIELD).tags)
    scene.play()
    return scene


@pytest.fixture(params=MAPS)
def each_map(request):
    return Scene(request.param)


def test_the_ground_is_the_games_less_what_stands_on_it(each_map):
    bot, walkable = each_map.bot, np.isfinite(each_map.field.board.costs())
    pathing = bot.game_info.pathing_grid.data_numpy != 0
    assert not (walkable & ~pathing).any()
    standing = bot.resources + bot.watchtowers + bot.townhalls
    assert not any(each_map.is_open(unit.position) for unit in standing)
    # Round our own base the game's grid has every hole, so the footprints must match it there.
    home = distances(walkable.shape, bot.start_location) < 11
    assert (walkable == pathing)[home].all()
    assert all(each_map.field.route(bot.workers[0], it) for it in bot.enemy_start_locations)


def test_ramps_regions_and_spotters(each_map):
    bot, field = each_map.bot, each_map.field
    heights = bot.game_info.terrain_height.data_numpy
    chokes = np.concatenate([it.cells for it in field.regions.chokes if it.ramp])
    for ramp in bot.game_info.map_ramps:
        if np.ptp([heights[y, x] for x, y in ramp.points]) > 4:
            assert min(np.hypot(*(chokes - at).T).min() for at in ramp.points) < 3
    assert bot.main_base_ramp.top_center.distance_to(Point2(field.main_ramp.top)) < 2.5
    assert field.region_at(bot.townhalls[0]).height == field.main_ramp.upper.height
    places = field.spotter_places()
    assert places
    for x, y in places:
        below = (distances(heights.shape, (x, y)) <= 11) & np.isfinite(field.board.costs())
        assert heights[int(y), int(x)] > heights[below].max()


def test_a_wall_keeps_walkers_out_but_not_reapers(each_map):
    bot, field = each_map.bot, each_map.field
    kinds, outside = (
        [Type.SUPPLYDEPOT, Type.SUPPLYDEPOT, Type.BARRACKS],
        bot.enemy_start_locations[0],
    )
    tank = each_map.add(Type.SIEGETANK, bot.start_location.towards(bot.game_info.map_center, 6), US)
    each_map.play()
    assert field.route(each_map.unit(tank), outside)
    wall = field.wall(kinds)
    assert all(at.distance_to(bot.main_base_ramp.top_center) < 6 for _, at in wall)
    tags = [each_map.add(kind, at, US) for kind, at in wall]
    each_map.play()
    assert field.route(bot.workers[0], outside) is None
    assert field.route(bot.workers[0], outside, mover="jumper")
    assert field.wall(kinds) == []
    for unit in each_map.raw.units:
        if unit.tag in tags and unit.unit_type == Type.SUPPLYDEPOT.value:
            unit.unit_type = Type.SUPPLYDEPOTLOWERED.value
    each_map.play()
    assert field.route(bot.workers[0], outside)


def test_rocks_block_until_they_are_gone(each_map):
    rocks = [it for it in each_map.bot.destructables if it.radius > 2]
    assert not any(each_map.is_open(rock.position) for rock in rocks)
    before = ndimage.label(np.isfinite(each_map.field.board.costs()))[1]
    each_map.remove(*(rock.tag for rock in rocks))
    each_map.play()
    # Rocks stand in gaps, so taking them away joins ground and makes no islands.
    assert all(each_map.is_open(rock.position) for rock in rocks)
    assert ndimage.label(np.isfinite(each_map.field.board.costs()))[1] <= before


def test_the_games_grid_overrules_a_guess_at_what_a_rock_hid(scene):
    rock = scene.bot.destructables.closest_to(Point2((128, 98)))
    grid = scene.bot.game_info.pathing_grid.data_numpy.copy()
    grid[98, 128] = 1
    scene.remove(rock.tag)
    scene.set_pathing(grid)
    scene.play()
    assert (scene.is_open((128, 98)), scene.is_open((127, 98))) == (True, False)


def test_minerals_and_a_lifted_town_hall_leave_open_ground(scene):
    gone = [scene.bot.mineral_field.closest_to(scene.bot.start_location), scene.bot.townhalls[0]]
    scene.remove(gone[0].tag)
    hall = next(unit for unit in scene.raw.units if unit.tag == gone[1].tag)
    hall.unit_type, hall.is_flying = Type.COMMANDCENTERFLYING.value, True
    scene.play()
    assert all(scene.is_open(unit.position) for unit in gone)


def test_threat_is_what_python_sc2_says_of_the_weapons(scene):
    kinds = [Type.MARINE, Type.THOR, Type.VIKINGFIGHTER, Type.ZEALOT, Type.STALKER]
    for index, kind in enumerate(kinds):
        scene.add(kind, FIELD + Point2((1.3 * index, 0.7 * index)))
    scene.add(Type.THOR, FIELD, US)
    scene.play()
    for layer in "ground", "air":
        low = high = np.zeros(scene.field.board.shape)
        for unit in scene.bot.enemy_units:
            dps = 1.4 * getattr(unit, f"{layer}_dps")
            past = (
                distances(low.shape, unit.position) - getattr(unit, f"{layer}_range") - unit.radius
            )
            low, high = low + dps * (past <= 1), high + dps * (past < 2.25)
        threat = scene.field.board.layer(layer)
        assert ((low - 0.01 <= threat) & (threat <= high + 0.01)).all()
    assert scene.field.threat(FIELD, mover="jumper") == scene.field.threat(FIELD) > 0
    assert (
        np.isinf(scene.field.threat_map("jumper")).sum() < np.isinf(scene.field.threat_map()).sum()
    )
    assert scene.field.heat().png().startswith(b"\x89PNG")


@pytest.mark.parametrize(
    ("kind", "fields", "ground", "air"),
    [
        (Type.MARINE, {"attack_upgrade_level": 3}, 9 * 1.4 / 0.8608, 9 * 1.4 / 0.8608),
        (Type.MARINE, {"is_hallucination": True}, 0, 0),
        (Type.BANELING, {}, 16, 0),
        (Type.BUNKER, {}, 39.3, 39.3),
        (Type.BUNKER, {"build_progress": 0.5}, 0, 0),
        (Type.PHOTONCANNON, {}, 0, 0),
        (Type.PHOTONCANNON, {"is_powered": True}, 22.4, 22.4),
        (Type.PHOTONCANNON, {"display_type": 2}, 22.4, 22.4),
    ],
)
def test_the_threat_of_special_units(scene, kind, fields, ground, air):
    scene.add(kind, FIELD, **fields)
    scene.play()
    threats = [scene.field.threat(FIELD, mover=it) for it in ("ground", "air")]
    assert threats == pytest.approx([ground, air], abs=0.1)


def test_each_unit_reads_the_threat_to_itself_and_spells_count(scene):
    scene.add(Type.VIKINGFIGHTER, FIELD)
    ours = [scene.add(it, FIELD, US) for it in (Type.MARINE, Type.MUTALISK, Type.COLOSSUS)]
    scene.play()
    assert [scene.field.is_safe(scene.unit(tag)) for tag in ours] == [True, False, False]
    storm = scene.raw.effects.add(
        effect_id=EffectId.PSISTORMPERSISTENT.value, alliance=US, radius=1.5
    )
    storm.pos.add(x=FIELD.x, y=FIELD.y)
    scene.play()
    assert scene.field.threat(scene.unit(ours[0])) == 28
    assert (
        scene.field.board.ask(Question("safest-cell", threat="ground", walk=5), ours[0]).score == 0
    )


def test_the_nearest_safe_spot_is_that_of_brute_force(scene):
    scene.add(Type.ROACH, FIELD)
    marine = scene.add(Type.MARINE, FIELD + Point2((2, 1)), US)
    scene.play()
    field, marine = scene.field, scene.unit(marine)
    walks = cheapest(field.board.costs(), [marine.position.rounded])[0]
    x, y = field.nearest_safe_spot(marine).rounded
    assert field.is_safe((x, y))
    assert walks[y, x] == pytest.approx(walks[field.threat_map() == 0].min(), abs=0.05)
    assert field.nearest_safe_spot(marine, within=1) is None
    # The second stands inside our town hall.
    spots = field.safest_spots([marine, scene.bot.start_location])
    assert spots[0] == (x + 0.5, y + 0.5)
    assert scene.is_open(spots[1])


def test_routes_go_round_the_threat(scene):
    start, goal = FIELD - Point2((14, 0)), FIELD + Point2((14.2, 0))
    scene.add(Type.MARINE, FIELD)
    flier = scene.add(Type.MUTALISK, start, US)
    scene.play()
    field, flier = scene.field, scene.unit(flier)
    assert field.route(flier, goal, caution=0).length == pytest.approx(28)
    assert field.route(flier, goal).danger < 1
    at, steps = start, 0
    while at != goal:
        at, steps = field.next_point(at, goal, mover="air"), steps + 1
        assert at.distance_to(FIELD) > 6
        assert steps < 12


def test_a_reaper_jumps_and_is_never_sent_to_a_cliffs_face():
    scene = Scene("BerlingradAIE")
    field, at = scene.field, scene.bot.start_location
    goal = scene.bot.enemy_start_locations[0].towards(at, 5)
    route = field.route(at, goal, mover="jumper")
    assert route.length < field.route(at, goal).length - 5
    assert not all(scene.is_open(cell) for cell in route.cells)
    for _ in range(round(route.length)):
        at = field.next_point(at, goal, mover="jumper", ahead=2)
        assert scene.is_open(at)
    assert at == goal


def test_enemies_are_remembered_until_they_die_fade_or_are_seen_gone(scene):
    kinds = [Type.MARINE, Type.ROACH, Type.LURKERMPBURROWED]
    tags = [scene.add(it, FIELD, is_burrowed=it == Type.LURKERMPBURROWED) for it in kinds]
    ours = scene.add(Type.MARINE, FIELD, US)
    scene.play()
    threat = scene.field.threat(FIELD)
    scene.remove(*tags)
    scene.play(5)
    assert (scene.field.remembered.tags, scene.field.threat(FIELD)) == (set(tags), threat)
    assert len(scene.field.enemies_near(FIELD, 1)) == 3
    assert not scene.field.in_range(scene.unit(ours))
    scene.raw.event.dead_units.append(tags[0])
    scene.play()
    assert scene.field.remembered.tags == set(tags[1:])
    scene.reveal()
    scene.play()
    assert scene.field.remembered.tags == set(tags[2:])
    scene.play(15)
    assert scene.field.is_safe(FIELD)
    assert not scene.field.enemies


def test_units_in_range_are_those_of_python_sc2(scene):
    random, kinds = np.random.default_rng(5), [Type.ROACH, Type.MUTALISK, Type.THOR, Type.ZEALOT]
    for index in range(60):
        scene.add(
            kinds[index % 4], FIELD + Point2(random.uniform(-9, 9, 2)), THEM if index > 7 else US
        )
    scene.play()
    for unit in scene.bot.units:
        expected = {it.tag for it in scene.bot.enemy_units if unit.target_in_range(it, 0.5)}
        assert scene.field.in_range(unit, bonus=0.5).tags == expected


def test_squads_fights_and_targets(scene):
    ours = [scene.add(Type.MARINE, FIELD + Point2((0, it / 4)), US) for it in range(9)]
    scene.add(Type.MARINE, FIELD + Point2((4, 1)))
    for index in range(4):
        scene.add(Type.THOR, FIELD + Point2((20, index)))
    scene.play()
    field = scene.field
    squads = field.squads(scene.bot.units)
    (name,) = [name for name, squad in squads.items() if squad.tags == set(ours)]
    assert field.squads(squads[name]).keys() == {name}
    few, many = sorted(field.enemy_squads().values(), key=len)
    assert field.can_win(squads[name], few, by=0.5)
    assert not field.can_win(squads[name], many)
    assert list(field.focus_fire(squads[name]).values()) == [few[0]] * 8


def test_building_sites(scene):
    bot, field = scene.bot, scene.field
    placement = bot.game_info.placement_grid.data_numpy
    for kind, side in [(Type.BARRACKS, 3), (Type.SUPPLYDEPOT, 2)] * 3:
        site = field.building_site(kind, bot.start_location, addon=side == 3)
        x, y = site.x - side / 2, site.y - side / 2
        assert (x % 1, y % 1) == (0, 0)
        cells = np.s_[int(y) : int(y) + side, int(x) : int(x) + side + 2 * (side == 3)]
        assert placement[cells].all()
        assert np.isfinite(field.board.costs()[cells]).all()
        scene.add(kind, site, US)
        scene.play()
    for base in set(bot.expansion_locations_list) - {bot.start_location}:
        patch = bot.mineral_field.closest_to(base)
        site = field.building_site(Type.NEXUS, base.towards(patch, 1), margin=0)
        assert site.distance_to(base) < 2
        assert site.distance_to(patch) >= 6
    assert field.building_site(Type.GATEWAY, FIELD) is None
    assert field.building_site(Type.SPAWNINGPOOL, FIELD) is None
    source = scene.raw.player.power_sources.add(radius=6.5)
    source.pos.x, source.pos.y = FIELD
    scene.play()
    assert field.building_site(Type.GATEWAY, FIELD) == FIELD
    with pytest.raises(InputError, match="MARINE"):
        field.building_site(Type.MARINE, FIELD)

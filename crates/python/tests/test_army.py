"""The army's decisions."""

import itertools
import pickle

import numpy as np
import pytest
from numpy.testing import assert_allclose

from defilade import Board, Building, InputError, Question, Terrain, army
from defilade.army import Fighter, Weapon
from reference import distances

RIFLE = Weapon(6, 0.6, 5)


def marines(x, count):
    return [Fighter((x, y / 2), 45, [RIFLE], radius=0.4, speed=3) for y in range(count)]


def test_a_forecast():
    forecast = army.forecast(marines(0, 9), marines(5, 5))
    assert (forecast.winner, forecast.ours.shape, forecast.theirs.any()) == ("ours", (9,), False)
    assert forecast.margin == pytest.approx(forecast.ours.sum() / (9 * 45))
    assert army.forecast(marines(0, 5), marines(5, 9)).winner == "theirs"
    assert army.forecast(marines(0, 9), marines(5, 5), seconds=0.1).winner is None
    with pytest.raises(InputError, match="health"):
        army.forecast([Fighter((0, 0), np.nan)], [])


def test_a_board_gives_the_armys_answers_by_tag():
    rules = """
    factions.names = ["us", "them"]
    [kinds.marine]
    health = 45
    speed = 3
    body = 0.4
    weapons = [{ damage = 6, cooldown = 0.6, range = 5 }]
    """
    board, ours, theirs = Board(rules, Terrain(np.ones((9, 20)))), marines(1, 9), marines(5, 2)
    tags, sides = [*range(9), 70, 2**64 - 1], ["us"] * 9 + ["them"] * 2
    board.sync(tags, "marine", [it.point for it in ours + theirs], factions=sides)

    found, expected = board.ask(Question("forecast"), 0), army.forecast(ours, theirs)
    assert (found.winner, found.margin) == ("ours", expected.margin)
    assert found.ours == dict(enumerate(expected.ours))
    assert found.theirs == {70: 0, 2**64 - 1: 0}
    assert board.ask(Question("focus-fire"), 0) == {
        tag: army.Shot(tags[9 + shot.target], 0, 6)
        for tag, shot in enumerate(army.focus_fire(ours, theirs))
    }
    (squad,) = board.ask(Question("squads", join=1), 70)
    assert (squad.members, squad.point) == (tags[9:], (5, 0.25))
    ring = board.ask(Question("formation", shape={"ring": {"radius": 2}}), 70, target=(12, 4))
    assert_allclose([np.hypot(*np.subtract(ring[it], (12.5, 4.5))) for it in tags[9:]], 2, 1e-5)
    places = board.ask(Question("assign", weights={}, radius=3), 0)
    assert (list(places), len(set(places.values()))) == (tags[:9], 9)


def test_weapons_heed_class_armour_and_bonus():
    flak = Weapon(10, 1, 5, targets="flying", hits=2, bonus=5, bonus_against=0b10)
    shooter = Fighter(np.zeros(2), 10, [RIFLE, flak])
    flier = Fighter((3, 0), 99, class_="flying", armor=1, attributes=0b11, worth=1)
    assert army.focus_fire([shooter], [flier]) == [army.Shot(0, 1, 2 * (10 + 5 - 1))]
    assert shooter.weapon_against(Fighter((3, 0), 99)) is RIFLE
    assert shooter.weapon_against(Fighter((6, 0), 99)) is None
    # Eight shots kill a marine.
    assert army.focus_fire(marines(0, 9), marines(3, 1)).count(None) == 1


@pytest.mark.parametrize("least", [0, 3])
def test_a_weapons_threat_is_a_template(least):
    weapon = Weapon(6, 2, 5, min_range=least)
    rules = {
        "templates": {"gun": weapon.threat(radii=1)},
        "layers": {"fire": {"kind": "influence"}},
        "kinds": {"tank": {"layers": {"fire": {"template": "gun", "strength": weapon.rate}}}},
    }
    board = Board(rules, Terrain(np.ones((20, 20))))
    board.sync([1], "tank", [(9.2, 9.9)])
    fire, away = board.layer("fire"), distances((20, 20), (9.2, 9.9))
    assert_allclose(fire[(away <= 6) & (away >= least + 1)], 3, atol=0.01)
    assert not fire[(away > 7.01) | (away < least - 0.01)].any()


def test_bodies_are_found_as_by_brute_force():
    random = np.random.default_rng(3)
    points, radii = random.uniform(0, 30, (80, 2)), random.uniform(0, 1, 80)
    gaps = np.hypot(*(points - 15).T) - radii - 0.5
    bodies = army.BodyIndex(points, radii)
    assert bodies.within((15, 15), 6, radius=0.5).tolist() == np.flatnonzero(gaps <= 6).tolist()
    assert bodies.nearest((15, 15), 5, radius=0.5).tolist() == gaps.argsort()[:5].tolist()


def test_pickled_squads_remember_who_was_together():
    squads = army.Squads(join=3, split=6)
    first = squads.update([7, 8, 2**64 - 1], [(0, 0), (3, 0), (20, 0)])
    later = pickle.loads(pickle.dumps(squads)).update([7, 8], [(-2, 0), (3, 0)])
    assert later == [army.Squad(first[0].id, [7, 8], (0.5, 0), 2.5)]


def test_formations_and_assignments(board):
    line = army.formation(army.Line(center=(0, 0), facing=(0, 1), width=9), 3, 2)
    assert sorted(line.tolist()) == [[-2, 0], [0, 0], [2, 0]]
    arc = army.formation(army.Arc(focus=(0, 0), from_=(9, 0), radius=5), 4, 1)
    assert_allclose(np.hypot(*arc.T), 5, 1e-5)
    assert (arc[:, 0] > 0).all()
    assert_allclose(np.hypot(*army.formation(army.Ring((0, 0), 3), 5, 1).T), 3, 1e-5)
    ranks = army.formation(army.Line((15, 10), (15, 0), 9), 12, 1, board=board, radius=0.4)
    assert len(ranks) == 12
    assert (abs(ranks[:, 0] - 15.5) >= 0.9).all()

    given = army.assign_nearest([(5, 1), (-5, 1), (0, 1), (0, 99)], line)
    assert (line[given[:3], 0].tolist(), given[3]) == ([2, -2, 0], -1)
    scores = np.random.default_rng(4).random((3, 4))
    best = max(itertools.permutations(range(4), 3), key=lambda it: scores[range(3), it].sum())
    assert tuple(army.assign(np.asfortranarray(scores), arc)) == best


def test_a_site_and_a_wall(board):
    scores = -distances(board.shape, (16, 10))
    site = army.best_site(board, scores, (2, 4))
    assert site.building == Building((16, 8), (2, 4), (17, 10))
    assert site.score == pytest.approx(scores[8:12, 16:18].sum())
    assert army.best_site(board, scores, 2, buildable=False) is None

    board.paint("gold", scores)
    assert board.ask(Question("building-site", weights={"gold": 1}, size=(2, 4))) == site
    assert board.ask(Question("building-site", weights={}, size=2, buildable="gold")) is None

    assert army.wall_off(board, (0, 0), (29, 0), (15, 3), [2], buildable=False) is None
    wall = army.wall_off(board, (0, 0), (29, 0), (15, 3), [2, 3])
    written = Question("wall-off", inside=(0, 0), outside=(29, 0), near=(15, 3), buildings=[2, 3])
    assert board.ask(written) == wall
    (building,) = wall.buildings
    (x, y), (width, height) = building.cell, building.size
    board.edit([(x + i, y + j) for i in range(width) for j in range(height)], passable=False)
    assert not board.ask("way", 1, target=(29, 0))


def test_openings_spotters_and_scouts(board):
    (opening,) = board.ask(Question("openings", obstacle=[(15, 18)]))
    assert opening.after < 4 < 30 < opening.before

    pillar = np.zeros((9, 9), int)
    pillar[2, 6] = 10
    high = Board("", Terrain(pillar == 0, height=pillar))
    assert high.ask(Question("spotter-places", range=1, rise=8)).tolist() == [[6, 2]]

    worth = np.zeros(board.shape)
    worth[10, [6, 25]] = 9, 1
    spot = army.scouting_spot(
        board, (20, 10), worth, "eyes.red.unseen-for", sight=2, stale_after=1, travel_cost=0.01
    )
    assert spot.cell == (23, 10)

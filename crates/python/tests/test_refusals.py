"""Bad input raises a clear exception, and changes nothing."""

import contextlib
import inspect
import pickle

import numpy as np
import pytest

import defilade
from conftest import RULES
from defilade import Board, InputError, Question, RulesError, Terrain, UnknownUnitError, army

NAN = float("nan")
OPEN = np.ones((2, 3))


def sync(board, **changes):
    columns = {"tags": [1, 9], "kinds": "soldier", "positions": [(1, 1), (2, 2)], "factions": "red"}
    board.sync(**{**columns, "elapsed": 1, **changes})


REFUSALS = [
    (lambda b: sync(b, positions=[(1, 1), (NAN, 2)]), InputError, "`positions` holds NaN"),
    (lambda b: sync(b, positions=[(1, 1), (30, 2)]), InputError, "unit 9.*off the map"),
    (lambda b: sync(b, positions=[(1, 1), (2**40, 2)]), InputError, "whole numbers from"),
    (lambda b: sync(b, positions=[(1, 1)]), InputError, "2 positions, not 1"),
    (lambda b: sync(b, positions=np.ones((2, 3))), InputError, r"\(n, 2\), not \(2, 3\)"),
    (lambda b: sync(b, positions=[(1, 1), (2,)]), InputError, "one shape"),
    (lambda b: sync(b, positions=np.ones((2, 2), complex)), TypeError, "dtype complex128"),
    (lambda b: sync(b, positions=np.array([(1, 1), (NAN, 2)])), InputError, "holds NaN"),
    (lambda b: sync(b, positions=[(1.0, 1.0), (1e300, 2.0)]), InputError, "too large"),
    (lambda b: sync(b, positions=np.array([(1, 1), (2**32 + 2, 2)])), InputError, "whole numbers"),
    (lambda b: sync(b, positions=[(True, True)] * 2), TypeError, "booleans"),
    (lambda b: sync(b, strengths=np.ones(3)), InputError, r"shape \(2,\), not \(3,\)"),
    (lambda b: sync(b, facings=[1.0]), InputError, r"shape \(2,\), not \(1,\)"),
    (lambda b: b.ask(3, 1), TypeError, "a name or a Question, not int"),
    (lambda b: sync(b, tags=[9, 9]), InputError, "listed twice"),
    (lambda b: sync(b, tags=[1, -9]), InputError, "from 0 to"),
    (lambda b: sync(b, tags=np.array([1, -9])), InputError, "from 0 to"),
    (lambda b: sync(b, tags=np.array([1.0, 9.0])), TypeError, "integers"),
    (lambda b: sync(b, kinds=["soldier", "solder"]), InputError, "`solder`.*`soldier`"),
    (lambda b: sync(b, kinds=["soldier"]), InputError, "2 names, not 1"),
    (lambda b: sync(b, kinds=[1, 2]), TypeError, "strings"),
    (lambda b: sync(b, kinds=None), TypeError, "strings"),
    (lambda b: sync(b, factions=None), InputError, "needs a faction"),
    (lambda b: sync(b, strengths=[1, NAN]), InputError, "`strengths` holds NaN"),
    (lambda b: sync(b, strengths=[1, 1e300]), InputError, "too large"),
    (lambda b: sync(b, velocities=[(0, 0)]), InputError, "`velocities`"),
    (lambda b: sync(b, elapsed=-1), InputError, "`elapsed`"),
    (lambda b: b.update(NAN), InputError, "`elapsed`"),
    (lambda b: b.remove([1, 9]), UnknownUnitError, "^there is no unit with the tag 9$"),
    (lambda b: b.unit(9), UnknownUnitError, "tag 9"),
    (lambda b: b.ask("retreat", 9), UnknownUnitError, "tag 9"),
    (lambda b: b.spots("retreat", [1, 9]), UnknownUnitError, "tag 9"),
    (lambda b: b.ask("retraet", 1), InputError, "`retreat`"),
    (lambda b: b.ask("way", 1), InputError, "`to`"),
    (lambda b: b.ask("way", 1, target=(99.0, 0.0)), InputError, "off the map"),
    (lambda b: b.ask_many("way", [1, 2, 3], targets=[(0, 0)] * 2), InputError, "3 positions"),
    (lambda b: b.spots("way", [1], targets=(0, 0)), InputError, "does not choose"),
    (lambda b: b.ask(Question("best", wlak=3), 1), RulesError, "^unknown key `wlak`.*`walk`"),
    (lambda b: b.ask(Question("safest-cell", threat="gold", walk=NAN), 1), RulesError, "."),
    (lambda b: b.layer("fire.red.enemi"), InputError, "enemy"),
    (lambda b: b.layer({"gold": NAN}), InputError, "NaN"),
    (lambda b: b.paint("gold", np.ones((30, 20))), InputError, "transposed"),
    (lambda b: b.paint("gold", NAN), InputError, "NaN"),
    (lambda b: b.paint("fire", 1), InputError, "field layer"),
    (lambda b: b.report_sight("eyes", "green", True), InputError, "`green`"),
    (lambda b: b.edit([(0, 0), (0, 20)], cost=2), InputError, "off the map"),
    (lambda b: b.edit([(0, 0), (0, 1)], cost=[2, 0]), InputError, "cost"),
    (lambda b: b.edit((0, 0), height=1.5), InputError, "whole numbers"),
    (lambda b: b.edit((0, 0), costs={"flyng": 1}), InputError, "`flying`"),
    (lambda b: b.set_thin_wall((0, 0), (2, 0)), InputError, "edge"),
    (lambda b: b.reload(RULES.replace("soldier", "knight")), RulesError, "`soldier`"),
    (lambda b: Terrain(np.ones(5)), InputError, r"\(rows, columns\)"),
    (lambda b: Terrain([["."]]), TypeError, "dtype"),
    (lambda b: Terrain([[NAN]]), InputError, "NaN"),
    (lambda b: Terrain(OPEN, cost=NAN), InputError, "NaN"),
    (lambda b: Terrain(OPEN, opacity=101), InputError, "0 to 100"),
    (lambda b: Terrain(np.broadcast_to(1, (10**6, 10**6))), InputError, "over 67,108,864"),
    (lambda b: Board("", Terrain(OPEN, grid="hex")), InputError, "`odd-r`"),
    (lambda b: Board("", OPEN), TypeError, "Terrain"),
    (lambda b: Board({"ticks": object()}), TypeError, "object"),
    (lambda b: army.Fighter((0, 0), 1, class_="air"), InputError, "'flying'"),
    (lambda b: army.Weapon(1, 1, 1, targets=["air"]), InputError, "'flying'"),
    (lambda b: defilade.run("missing.toml"), RulesError, "missing.toml: cannot read"),
]


@pytest.mark.parametrize(("call", "kind", "message"), REFUSALS)
def test_a_refusal_changes_nothing(board, call, kind, message):
    before = board.to_bytes()
    with pytest.raises(kind, match=message):
        call(board)
    assert board.to_bytes() == before


def test_a_frame_that_would_overflow_changes_nothing(board):
    before = board.copy()
    with pytest.raises(InputError, match="unit 9"):
        sync(board, strengths=[1, 1e9])
    assert (board.units(), board.time) == (before.units(), before.time)
    for each in board, before:
        each.update(1)
    assert (board.layer("fire") == before.layer("fire")).all()


def test_an_error_says_where_and_can_cross_processes():
    with pytest.raises(RulesError) as caught:
        Board("\nlayers.fire.kind = 'combet'", Terrain(OPEN))
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.path, error.line, error.column) == ("<string>", 2, 20)
    assert str(error).startswith("<string>:2:20: ")


def test_rules_that_hold_themselves_are_refused():
    rules = {}
    rules["layers"] = [rules]
    with pytest.raises(InputError, match="levels deep"):
        Board(rules)


ODD_VALUES = [
    *(None, True, 0, -1, 2**31 - 1, 2**32 - 1, 2**64 - 1, 2**70, 1e-40, 1.5e19, 3e38, -3e38),
    *(NAN, np.inf, "", "\0\ud800", b"12", [], {}, [None], [[]], object()),
    *(
        (-1, -1),
        (2**31 - 1, -(2**31)),
        (NAN, 1.0),
        (3e38, 3e38),
        np.ones((0, 2)),
        np.ones((2, 2, 2)),
    ),
]


def test_no_argument_makes_the_compiled_half_panic(board):
    """A panic is no `Exception`, so it fails this test, as a crash would."""
    at, to, ask = (1, 1), (2, 1), {"target": (3, 3), "faction": "red", "present": (1, 1)}
    fighter = army.Fighter(at, 5, [army.Weapon(1, 1, 5)])
    flow, found = board.ask(Question("flow", goals=[at])), board.ask(Question("chokes"))

    def fight(point, health, damage, cooldown, range_, radius, speed):
        weapon = army.Weapon(damage, cooldown, range_)
        one = army.Fighter(point, health, [weapon], radius=radius, speed=speed)
        with contextlib.suppress(InputError):
            army.forecast([one], [fighter])
        one.weapon_against(fighter)
        weapon.threat(radius, speed)

    def written(name, **keys):
        board.ask(Question(name, **keys), 1, target=to)

    def made(passable, **options):
        Board(RULES, Terrain(passable, **options)).heat().text()

    calls = [
        (board.ask, ["way", 1], ask),
        (board.spots, ["retreat", [1]], {"targets": to}),
        (board.explain, ["retreat", 1, at], ask),
        (board.values, ["gold", [at]], {}),
        (board.points, [[at]], {}),
        (board.heat, ["gold"], {"title": "", "marks": {"a": [at]}, "class_": "flying"}),
        (lambda *it: board.heat(marks={"a": it[0]}).text(*it[1:]), [at, 40, 20], {}),
        (lambda **it: sync(board.copy(), **it), [], {"strengths": 1, "facings": 0, "elapsed": 1}),
        (lambda **it: sync(board.copy(), **it), [], {"tags": [1, 2], "positions": [at, to]}),
        (lambda time: [it.update(time) for it in [board.copy()] * 3], [1], {}),
        (board.copy().edit, [at], {"passable": 1, "cost": 1, "opacity": 0, "height": 0}),
        (board.copy().set_portal, [at, to, 1], {}),
        (board.copy().set_toll, [at, to, 1], {}),
        (board.copy().paint, ["gold", 1], {}),
        (written, ["path"], {"snap": 1, "range": 1, "width": 1, "ceiling": 1, "from_": at}),
        (written, ["moves"], {"points": 2, "turns": 1, "spent": 0, "blocked": [to]}),
        (written, ["best"], {"weights": {"gold": 1}, "radius": 2, "count": 2, "spacing": 1}),
        (made, [OPEN], {"cost": 1, "cell_size": 1, "origin": at, "wrap": "x"}),
        (flow.headings, [[at]], {}),
        (flow.follow, [at], {}),
        (found.region_at, [at], {}),
        (found.chokes_along, [[at]], {}),
        (fight, [at, 5, 1, 1, 5, 0.5, 1], {}),
        (lambda *it: army.BodyIndex(*it[:2]).nearest(*it[2:]), [[at], 1, at, 1], {}),
        (army.BodyIndex([at]).within, [at, 1], {"radius": 1}),
        (army.Squads().update, [[1], [at], 1], {}),
        (army.formation, [army.Ring(at, 2), 3, 1], {"board": board, "radius": 1}),
        (lambda *it: army.formation(army.Arc(*it), 3, 1, board=board), [at, to, 2, 90], {}),
        (army.assign, [[[1]], [at], 0], {}),
        (army.best_site, [board, "gold", 2], {"buildable": True, "range": 2}),
        (army.wall_off, [board, at, (29, 0), (15, 3), [2]], {"radius": 2}),
        (written, ["openings"], {"obstacle": [(15, 9)]}),
        (written, ["spotter-places"], {"range": 3, "rise": 1}),
        (written, ["squads"], {"join": 3, "group": 1}),
        (army.scouting_spot, [board, at, 1, 1], {"sight": 2, "stale_after": 1, "travel_cost": 1}),
    ]
    for call, args, keywords in calls:
        call(*args, **keywords)
        for value in ODD_VALUES:
            for index in range(len(args)):
                with contextlib.suppress(Exception):
                    call(*args[:index], value, *args[index + 1 :], **keywords)
            for key in keywords:
                with contextlib.suppress(Exception):
                    call(*args, **{**keywords, key: value})


def test_all_that_is_public_has_a_docstring():
    import defilade.sc2

    for module in defilade, army, defilade.sc2:
        for name in module.__all__:
            item = getattr(module, name)
            members = vars(item).items() if inspect.isclass(item) else []
            methods = [it for key, it in members if key[0] != "_" and inspect.isfunction(it)]
            assert all(it.__doc__ for it in [item, *methods]) or name == "Mover", name

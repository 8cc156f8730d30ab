"""Every kind of answer, batches, threads and pictures."""

import json
import os
import re
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import defilade
from conftest import RULES
from defilade import Board, Impossible, Question, Terrain
from recorded import ROOT
from reference import cheapest, distances

THREAT = {"fire.red.enemy": 1}


@pytest.mark.parametrize("explain", [False, True])
def test_run_gives_what_the_command_prints(explain):
    """`cargo build` or `cargo test` makes the command."""
    command = os.environ.get("DEFILADE_COMMAND") or ROOT / "target/debug/defilade"
    path = ROOT / "demos/scenarios/raid.toml"
    printed = subprocess.check_output([command, "run", path, "--json", *["--explain"] * explain])
    assert defilade.run(path, explain=explain) == json.loads(printed)


def test_a_board_of_a_file_gives_the_answers_of_a_run(tmp_path):
    (tmp_path / "map.txt").write_text("....\n.##.\n....\n")
    path = tmp_path / "rules.toml"
    path.write_text(
        "map.file = 'map.txt'\nqueries.way = {ask = 'path', from = [0, 1], to = [3, 0]}"
    )
    for rules in path, str(path):
        assert Board(rules).ask("way").cells.tolist() == defilade.run(path)["way"]["cells"]
    assert Board({"map": {"file": tmp_path / "map.txt"}}).shape == (3, 4)


def test_rules_as_a_dict_keep_their_order_and_their_text():
    name = 'z "quoted"\n[é]'
    layers = {
        name: {"kind": "field", "value": np.float32(2), "period": None},
        "a": {"kind": "recipe", "recipe": [{"add": name}, {"multiply": np.int64(3)}, "invert"]},
    }
    board = Board({"layers": layers}, Terrain([[1]]))
    assert board.layers == [name, "a"]
    assert board.layer("a") == -5


def test_the_best_cell_is_that_of_brute_force(board):
    in_reach = cheapest(board.costs(), [(5, 10)])[0] <= 4
    threat = board.layer(THREAT)
    spot = board.ask("retreat", 1)
    assert spot.score == -threat[in_reach].min() == -threat[spot.cell[::-1]]
    assert in_reach[spot.cell[::-1]]
    assert spot.point == (spot.cell[0] + 0.5, spot.cell[1] + 0.5)
    assert board.ask("retreat", (5, 10), faction="red") == spot
    assert board.ask(Question("safest-cell", threat="fire.enemy", walk=4), 1) == spot
    assert f"{list(spot.cell)} scores" in board.explain("retreat", 1, spot.cell)


def test_recipes(board):
    gold = np.random.default_rng(2).random(board.shape, np.float32)
    board.paint("gold", gold)
    recipe = [{"add": "gold", "weight": 2}, {"require": "fire.red.enemy", "at_most": 1}]
    expected = np.where(board.layer(THREAT) <= 1, 2 * gold, np.nan)
    assert_array_equal(board.ask(Question("values", recipe=recipe)), expected)
    expected[np.isinf(board.costs())] = np.nan
    top = board.ask(Question("best", recipe=recipe, count=3))
    assert top.scores.tolist() == sorted(expected[expected > 0], reverse=True)[:3]
    assert_array_equal(expected[top.cells[:, 1], top.cells[:, 0]], top.scores)
    total = board.ask(Question("total", recipe=recipe))
    assert total == defilade.Total(pytest.approx(np.nansum(expected)), np.isfinite(expected).sum())
    assert "gold" in board.explain(Question("best", recipe=recipe), None, (0, 0))
    x, y = board.ask(Question("gradient", weights=THREAT), (22, 4))
    assert x > abs(y)


def test_a_batch_gives_each_askers_own_answer(board):
    spots = board.spots("retreat", np.array([3, 1, 2], np.int16))
    singles = [board.ask("retreat", tag) for tag in (3, 1, 2)]
    assert board.ask_many("retreat", iter([3, 1, 2])) == singles
    assert_array_equal(spots.cells, [it.cell for it in singles])
    assert_array_equal(spots.points, [it.point for it in singles])
    assert_array_equal(spots.scores, [it.score for it in singles])
    assert board.spots("retreat", []).points.shape == (0, 2)

    kite = Question("kiting-spot", threat="fire.red.enemy", weapon=5, walk=3)
    spots = board.spots(kite, [(5, 10), (0, 0)], targets=(8.25, 11.75))
    assert spots.found.tolist() == [True, False]
    assert np.hypot(*(spots.cells[0] - (8, 11))) <= 5
    assert np.isnan(spots.points[1]).all()


def test_routes_and_fields_cost_what_dijkstra_says(board):
    costs = board.costs() + board.layer(THREAT)
    goals = [(29, 19), (0, 0), (15, 0)]
    *routes, blocked = board.ask_many("way", [1, 1, 1], targets=goals)
    for route, (x, y) in zip(routes, goals, strict=False):
        assert route.cost == pytest.approx(cheapest(costs, [(5, 10)])[0, y, x], 2e-3)
        assert route.cells[[0, -1]].tolist() == [[5, 10], [x, y]]
        assert route.cost == pytest.approx(route.length + route.danger, 1e-3)
    assert blocked == Impossible("goal-blocked")
    assert not blocked

    expected = cheapest(board.costs(), [(29, 19)])[0]
    expected[np.isinf(expected)] = np.nan
    assert_allclose(board.ask(Question("distances", goals=[(29, 19)])), expected, 1e-4)
    flow = board.ask(Question("flow", goals="target"), target=(29, 19))
    assert_allclose(flow.distances(), expected, 1e-4)
    assert [15, 3] in flow.follow((0, 0)).tolist()
    assert_allclose(flow.headings([(20, 19), (-5.0, 0.0)])[1], np.nan)
    assert_allclose(flow.headings([(20, 19)]), [(1, 0)])


def test_sight(board):
    cells = board.ask(Question("visible", radius=4), (13, 10))
    in_range = distances(board.shape, (13.5, 10.5)) <= 4
    in_range[:, 16:] = False
    assert_array_equal(cells, np.argwhere(in_range)[:, ::-1])
    assert board.sees([1, 2, 3], (5, 12)).tolist() == [True, True, False]
    assert board.sees([1, 2], (5, 12), sight=2).tolist() == [True, False]
    shot = board.ask(Question("line-of-fire", weapon=9), 1, target=(8, 10))
    assert shot == defilade.LineOfFire(((5, 10), (8, 10)), "none")


def test_turns():
    board = Board("", Terrain(np.ones((9, 9)), grid="odd-r"))
    moves = board.ask(Question("moves", points=1, turns=2), (4, 4))
    assert np.bincount(moves.turns).tolist() == [0, 7, 12]
    assert np.bincount(moves.costs.astype(int)).tolist() == [1, 6, 12]
    assert moves.points_left.sum() == 1


def test_fronts_and_control(board):
    sides = ["fire.red.own", "fire.blue.own"]
    red, blue = (np.where(np.isfinite(board.costs()), board.layer(it), 0) for it in sides)
    assert board.ask(Question("control", sides=sides)) == [(red > blue).sum(), (blue > red).sum()]
    lines = board.ask(Question("front-lines", ours=sides[0], theirs=sides[1]))
    gaps = [np.hypot(*(lines[0] - at).T) for at in [(5.5, 10.5), (8.25, 11.75)]]
    # The line runs along the sides of cells, so it is within a cell of where the two are equal.
    assert_allclose(*gaps, atol=1)


def test_regions(board):
    found = board.ask(Question("chokes"))
    west, east = found.region_at((0, 0)), found.region_at((29.5, 0.5))
    (door,) = found.chokes
    assert (door.cells.tolist(), door.width, set(door.regions)) == ([[15, 3]], 1, {west, east})
    assert found.bridges_between(west, east) == [door]
    assert found.chokes_along(board.ask("way", 1, target=(29, 0)).cells) == [door]
    assert (found.labels() == east.index).sum() == len(east.cells) == 14 * 20
    assert found.region_at((15, 0)) is None


def test_a_question_follows_a_reload(board):
    question = Question("safest-cell", threat="fire.enemy", walk=4)
    before = board.ask(question, 1)
    board.reload(RULES.replace('["red", "blue"]', '["green", "blue", "red"]'))
    assert board.ask(question, 1) == before
    board.reload(RULES.replace("radius = 6", "radius = 2"))
    assert board.ask(question, 1).cell == (5, 10)
    for radius in range(300):
        assert board.ask(Question("total", weights=THREAT, radius=radius / 400), 1).count == 1


def test_a_long_call_lets_other_threads_run():
    board = Board("", Terrain(np.ones((200, 200))))
    question, ticks, is_done = Question("path", turn_cost=1), [], threading.Event()

    def tick():
        while not is_done.wait(0.001):
            ticks.append(time.monotonic())

    thread = threading.Thread(target=tick)
    thread.start()
    count, start, end = 1, 0, 0
    while end - start < 0.5:
        count, start = 2 * count, time.monotonic()
        board.ask_many(question, [(0, 0)] * count, targets=(199, 150))
        end = time.monotonic()
    is_done.set()
    thread.join()
    # With the GIL held, no tick could fall in the middle of the call.
    assert any(0.25 < (it - start) / (end - start) < 0.75 for it in ticks)


def test_threads_that_share_boards_see_whole_frames(board):
    other = board.copy()

    def work(number):
        one, two = (board, other) if number % 2 else (other, board)
        for step in range(40):
            one.sync([1], "soldier", [(7 + step % 9, 9)], factions="blue")
            one.restore(two)
            one.ask(Question("total", weights=THREAT, radius=number + step), (0, 0))
        return one.layer("fire").max()

    for each in board, other:
        each.sync([1], "soldier", [(7, 9)], factions="blue")
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(work, range(8), timeout=60)) == {8}


def test_a_heat_map_is_a_picture_and_text(board):
    route = board.ask("way", 1, target=(29, 0))
    heat = board.heat("fire.red.enemy", routes=[route], marks={"us": [(0, 19)]})
    text = str(heat)
    board.sync([], [], [])
    assert str(heat) == text
    assert re.search(r"(?s)^fire\.red\.enemy\n.*B.*A.*@.*us", text)
    assert heat._repr_png_().startswith(b"\x89PNG")
    assert str(board.heat(np.full(board.shape, np.nan))) != str(board.heat())

"""Races one step of 200 against 200 on each ladder map, and times `defilade.sc2` on the same.

A step makes the ground and the air threat, finds the safest spot within 6 cells of each of our
units, and finds 20 routes round the threat. Both sides' answers are checked first. Run it with
`python tests/race.py [MAP…]`, on a release build, after
`pip install pyastar2d` and `pip install --no-deps cython-extensions-sc2`.
"""

import copy
import gc
import statistics
import sys
import time

import numpy as np
import pyastar2d.astar
from cython_extensions.dijkstra import cy_dijkstra
from numpy.lib.stride_tricks import sliding_window_view
from sc2.ids.unit_typeid import UnitTypeId as Type
from scipy import ndimage

from defilade import Board, Question, Terrain
from defilade.sc2 import Battlefield
from recorded import MAPS, THEM, US, Game
from reference import cheapest, cost_along

SIDE, SQUADS, ROUTES, LOOK, FRAMES, ROUNDS = 200, 10, 20, 6, 8, 6
# Each type's reach and damage a second against the ground and the air. A reach holds both radii.
ARMS = {
    Type.MARINE: ((6.5, 9.75), (6.5, 9.75)),
    Type.MARAUDER: ((7.5, 9.25), None),
    Type.SIEGETANK: ((9, 20.25), None),
    Type.THOR: ((9, 65.5), (12, 11.25)),
    Type.VIKINGFIGHTER: (None, (10.75, 14)),
}
MIX = [Type.MARINE] * 5 + [Type.MARAUDER] * 2 + [Type.SIEGETANK, Type.THOR, Type.VIKINGFIGHTER]
TYPES = MIX * (SIDE // len(MIX))
BORDER = 12


class Battle:
    """Two armies in squads all over a map. Every unit moves in every frame."""

    def __init__(self, name):
        self.game, random = Game(name), np.random.default_rng(7)
        self.passable = np.isfinite(Battlefield(self.game.bot).board.costs())
        islands, _ = ndimage.label(self.passable)
        ground = np.argwhere(islands == np.bincount(islands[self.passable]).argmax())[:, ::-1]
        on_ground = np.zeros_like(self.passable)
        on_ground[ground[:, 1], ground[:, 0]] = True
        squads = [
            random.choice(ground[np.hypot(*(ground - center).T) < 6], SIDE // SQUADS)
            for center in random.choice(ground, 2 * SQUADS)
        ]
        points, self.frames = np.concatenate(squads) + 0.5, []
        for _ in range(FRAMES):
            # About what a marine walks in 8 game loops.
            angles = random.uniform(0, 2 * np.pi, len(points))
            moved = points + 1.1 * np.stack([np.cos(angles), np.sin(angles)], 1)
            columns, rows = moved.astype(int).T
            points = np.where(on_ground[rows, columns, None], moved, points)
            self.frames.append(points.astype(np.float32))
        # Every tenth unit is a marine. Each of those goes to its own place, anywhere on the map.
        self.walkers, self.goals = np.arange(0, SIDE, SIDE // ROUTES), random.choice(ground, ROUTES)


def with_defilade(battle, *, at_cells):
    rules = {"templates": {}, "layers": {}, "kinds": {"walker": {}, "flier": {"class": "flying"}}}
    for kind, arms in ARMS.items():
        roles = rules["kinds"][kind.name] = {"layers": {}}
        for layer, arm in zip(("ground", "air"), arms, strict=True):
            rules["layers"][layer] = {"kind": "influence"}
            if arm:
                rules["templates"][f"{layer} {kind.name}"] = {"curve": "constant", "radius": arm[0]}
                roles["layers"][layer] = {"template": f"{layer} {kind.name}", "strength": arm[1]}
    board = Board(rules, Terrain(battle.passable, costs={"flying": 1}))
    flies = np.array([kind == Type.VIKINGFIGHTER for kind in TYPES])
    kinds = ["flier" if it else "walker" for it in flies] + [kind.name for kind in TYPES]
    tags = np.arange(2 * SIDE, dtype=np.uint64)
    groups = [
        (tags[:SIDE][which], Question("safest-cell", threat=layer, radius=LOOK))
        for which, layer in ((~flies, "ground"), (flies, "air"))
    ]
    way = Question("path", avoid={"ground": 1})

    def step(points):
        board.sync(tags, kinds, points.astype(np.int32) if at_cells else points)
        spots = [board.spots(question, askers).cells for askers, question in groups]
        return spots, board.ask_many(way, battle.walkers, targets=battle.goals)

    return board, step


def with_numpy(battle, *, router):
    """Sources stand at the centres of cells, so that each is one slice and one ready-made disc."""

    def distances(reach):
        return np.hypot(*np.ogrid[-reach : reach + 1, -reach : reach + 1])

    def disc(arm):
        return arm and (int(arm[0]), np.float32(distances(int(arm[0])) <= arm[0]) * arm[1])

    discs = {kind: [disc(arm) for arm in arms] for kind, arms in ARMS.items()}
    stamps = [discs[kind] for kind in TYPES]
    blank = [np.where(battle.passable, 1, np.inf), np.ones(battle.passable.shape)]
    blank = [np.pad(it, BORDER, constant_values=np.inf).astype(np.float32) for it in blank]
    grids, (height, width) = [it.copy() for it in blank], blank[0].shape
    windows = [sliding_window_view(it, (2 * LOOK + 1,) * 2) for it in grids]
    # Of equal threats, the nearest wins.
    penalty = np.float32(np.where(distances(LOOK) <= LOOK, distances(LOOK) / 100, np.inf))
    flies = np.array([kind == Type.VIKINGFIGHTER for kind in TYPES])
    goals = (battle.goals + BORDER).tolist()

    def step(points):
        cells = points.astype(np.intp) + BORDER
        ground, air = grids
        np.copyto(ground, blank[0])
        np.copyto(air, blank[1])
        for (x, y), (below, above) in zip(cells[SIDE:].tolist(), stamps, strict=True):
            if below:
                reach, values = below
                ground[y - reach : y + reach + 1, x - reach : x + reach + 1] += values
            if above:
                reach, values = above
                air[y - reach : y + reach + 1, x - reach : x + reach + 1] += values
        spots = []
        for which, window in zip((~flies, flies), windows, strict=True):
            corners = cells[:SIDE][which] - LOOK
            seen = window[corners[:, 1], corners[:, 0]] + penalty
            rows, columns = np.divmod(seen.reshape(len(seen), -1).argmin(1), 2 * LOOK + 1)
            spots.append(corners + np.stack([columns, rows], 1) - BORDER)
        trips = zip(cells[battle.walkers].tolist(), goals, strict=True)
        if router == "pyastar2d":
            # Its `astar_path` would scan and copy the grid for every route.
            search, flat = pyastar2d.astar.astar, ground.ravel()
            return spots, [
                search(flat, height, width, y * width + x, j * width + i, True, 0)
                for (x, y), (i, j) in trips
            ]
        return spots, [
            cy_dijkstra(ground, np.array([[j, i]]), checks_enabled=False).get_path((y, x))
            for (x, y), (i, j) in trips
        ]

    return grids, step


def check(battle, board, ours, grids, peer, router):
    """The threats and the spots' threats must agree, and each route be the cheapest by its rule."""
    points = battle.frames[-1]
    (our_spots, our_routes), (peer_spots, peer_routes) = ours(points), peer(points)
    costs = [grid[BORDER:-BORDER, BORDER:-BORDER] for grid in grids]
    for layer, cost, *spots in zip(("ground", "air"), costs, our_spots, peer_spots, strict=True):
        is_open = np.isfinite(cost)
        np.testing.assert_allclose(board.layer(layer)[is_open] + 1, cost[is_open], atol=0.01)
        np.testing.assert_array_equal(*(cost[it[:, 1], it[:, 0]] for it in spots))
    starts = points[battle.walkers].astype(int)
    trips = np.arange(ROUTES), battle.goals[:, 1], battle.goals[:, 0]
    np.testing.assert_allclose(
        [it.cost for it in our_routes], cheapest(costs[0], starts)[trips], 2e-3
    )
    # Both peers cut corners, and pyastar2d prices a diagonal step as a straight one.
    diagonal = 1 if router == "pyastar2d" else 2**0.5
    paid = [cost_along(costs[0], np.array(it)[:, ::-1] - BORDER, diagonal) for it in peer_routes]
    least = cheapest(costs[0], starts, diagonal=diagonal, cuts_corners=True)[trips]
    # cython-extensions-sc2 charges the cell that a step leaves, which comes to nearly the same.
    np.testing.assert_allclose(paid, least, 1e-4 if router == "pyastar2d" else 0.1)


def medians(steps, frames):
    """Each step's median in milliseconds, with all of them taking turns in every frame."""
    times = [[] for _ in steps]
    for frame in list(frames) * ROUNDS:
        for step, taken in zip(steps, times, strict=True):
            start = time.thread_time()
            step(frame)
            taken.append(time.thread_time() - start)
    return [1e3 * statistics.median(it) for it in times]


def adapter(battle):
    """The medians of `update` alone, and of the same questions as in the race."""
    game, field = battle.game, Battlefield(battle.game.bot)
    sides = [US] * SIDE + [THEM] * SIDE
    tags = [game.add(*it) for it in zip(TYPES * 2, battle.frames[0], sides, strict=True)]
    updates, questions = [], []
    for points in battle.frames * ROUNDS:
        for unit, point in zip(game.raw.units[-len(tags) :], points.tolist(), strict=True):
            unit.pos.x, unit.pos.y = point
        game.step()
        ours = [unit for unit in game.bot.units if unit.tag >= tags[0]]
        start = time.thread_time()
        field.update()
        middle = time.thread_time()
        field.safest_spots(ours, within=LOOK)
        for index, goal in zip(battle.walkers, battle.goals, strict=True):
            field.route(ours[index], goal)
        updates.append(middle - start)
        questions.append(time.thread_time() - middle)
    return [1e3 * statistics.median(it) for it in (updates, questions)]


def main():
    gc.disable()
    print("| Map, in ms | Ours | At points | pyastar2d | cython | Ratio ", end="")
    print("| No routes: ours | numpy | `update` | Questions |")
    for name in sys.argv[1:] or MAPS:
        battle = Battle(name)
        board, ours = with_defilade(battle, at_cells=True)
        at_points, peers = with_defilade(battle, at_cells=False)[1], []
        for router in "pyastar2d", "cython":
            grids, peer = with_numpy(battle, router=router)
            check(battle, board, ours, grids, peer, router)
            peers.append(peer)
        still = copy.copy(battle)
        still.walkers, still.goals = battle.walkers[:0], battle.goals[:0]
        # Each of our steps follows a peer's, so that it finds the caches as cold as in a game.
        cells, astar, points, cython = medians([ours, peers[0], at_points, peers[1]], battle.frames)
        no_routes = with_defilade(still, at_cells=True)[1], with_numpy(still, router="pyastar2d")[1]
        ratio = min(astar, cython) / max(cells, points)
        rest = [*medians(no_routes, battle.frames), *adapter(battle)]
        print(f"| {name} | {cells:.2f} | {points:.2f} | {astar:.1f} | {cython:.1f} | ", end="")
        print(f"{ratio:.1f} |", " | ".join(f"{it:.2f}" for it in rest), "|")


if __name__ == "__main__":
    main()

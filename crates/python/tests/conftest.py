import numpy as np
import pytest

from defilade import Board, Terrain

RULES = """
factions.names = ["red", "blue"]
templates.gun = { curve = "linear", radius = 6 }
layers.fire.kind = "combat"
layers.eyes.kind = "visibility"
layers.known = { kind = "fog", side = "red", combat = "fire", visibility = "eyes", memory = 9 }
layers.heard = { kind = "memory", of = "fire", half_life = 3 }
layers.gold.kind = "field"
kinds.soldier.layers = { fire = { template = "gun", strength = 8 }, eyes = { radius = 7 } }
kinds.hawk.class = "flying"
queries.retreat = { ask = "best", weights = { fire.enemy = -1 }, walk = 4 }
queries.way = { ask = "path", avoid = { fire.enemy = 1 } }
"""


@pytest.fixture
def passable():
    """30 by 20 cells, with a wall down column 15 that has a door in row 3."""
    cells = np.ones((20, 30), bool)
    cells[:, 15] = False
    cells[3, 15] = True
    return cells


@pytest.fixture
def board(passable):
    board = Board(RULES, Terrain(passable, costs={"flying": 1}))
    points = [(5.5, 10.5), (8.25, 11.75), (25.5, 4.5)]
    board.sync([1, 2, 3], "soldier", points, factions=["red", "blue", "blue"], elapsed=1)
    return board

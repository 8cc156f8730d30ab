"""Arrays in and out, units as columns, and edits."""

import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from conftest import RULES
from defilade import Board, Question, Terrain, Unit
from reference import distances


def misaligned(array):
    room = np.zeros(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    room[...] = array
    return room


LAYOUTS = {
    "rows": np.ascontiguousarray,
    "columns": np.asfortranarray,
    "strided": lambda it: np.repeat(np.repeat(it, 2, 0), 3, -1)[..., ::3][::2],
    "backwards": lambda it: np.flip(np.flip(it).copy()),
    "swapped bytes": lambda it: it.astype(it.dtype.newbyteorder()),
    "misaligned": misaligned,
    "read-only": lambda it: np.frombuffer(it.tobytes(), it.dtype).reshape(it.shape),
    "lists": lambda it: it.tolist(),
}
DTYPES = ["u1", "i1", "u2", "i2", "u4", "i4", "u8", "i8", "f2", "f4", "f8", np.longdouble]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_any_dtype_and_layout_gives_the_same_board(dtype, layout):
    costs = np.random.default_rng(1).integers(0, 5, (4, 7))
    given = layout(costs.astype(dtype))
    cost = layout(np.maximum(costs, 1).astype(dtype))
    board = Board(RULES, Terrain(given, cost=cost, height=given, opacity=given))
    assert_array_equal(board.costs(), np.where(costs, costs, np.inf))
    board.paint("gold", given)
    assert_array_equal(board.layer("gold"), costs)
    board.sync([8, 9], "hawk", layout(np.array([[6, 1], [2, 3]], dtype)))
    assert [unit.cell for unit in board.units()] == [(6, 1), (2, 3)]


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
@pytest.mark.parametrize("dtype", DTYPES)
def test_any_dtype_and_layout_gives_the_same_units_and_answers(board, dtype, layout):
    def column(values, dtype):
        return layout(np.array(values, dtype))

    tags = column([8, 9], dtype if np.dtype(dtype).kind != "f" else "i8")
    cells, numbers = column([[6, 1], [2, 3]], dtype), column([2, 3], dtype)
    board.sync(tags, "hawk", cells, strengths=numbers, facings=numbers, velocities=cells)
    units = [(it.tag, it.strength, it.facing, it.velocity) for it in board.units()]
    assert units == [(8, 2, 2, (6, 1)), (9, 3, 3, (2, 3))]
    for askers in tags, cells:
        routes = board.ask_many(Question("path"), askers, targets=column([[0, 1], [2, 0]], dtype))
        assert [route.length for route in routes] == [6, 3]


@pytest.mark.parametrize("nobody", [[], np.zeros(0), np.zeros((0, 2)), np.zeros((0, 2), int)])
def test_a_question_may_have_no_askers(board, nobody):
    assert board.spots("retreat", nobody).cells.shape == (0, 2)


def test_a_layer_is_indexed_by_y_then_x(board):
    fire = board.layer("fire.blue.own")
    assert fire.shape == board.shape == (20, 30)
    assert fire.dtype == np.float32
    cones = [8 * (1 - distances((20, 30), at) / 6).clip(0) for at in [(8.25, 11.75), (25.5, 4.5)]]
    assert_allclose(fire, sum(cones), atol=0.02)
    assert_array_equal(board.values("fire.blue.own", [(25, 4), (9, 11)]), fire[[4, 11], [25, 9]])
    mixed = board.layer({"fire.blue.own": 2, "fire.red.own": -1})
    assert_allclose(mixed, 2 * fire - board.layer("fire.red.own"), atol=1e-5)


def test_no_array_shares_memory_with_a_board(passable):
    terrain, gold = Terrain(passable), np.ones(passable.shape, np.float32)
    passable[:] = False
    board = Board(RULES, terrain)
    board.paint("gold", gold)
    gold[:] = 2
    board.layer("gold")[:] = 3
    layer, route = board.layer("gold"), board.ask(Question("path"), (0, 0), target=(3, 0))
    board.paint("gold", 4)
    del board
    gc.collect()
    assert (layer == 1).all()
    assert route.cells.tolist() == [[0, 0], [1, 0], [2, 0], [3, 0]]


def test_sync_adds_moves_and_removes(board):
    most = 2**64 - 1
    board.sync(
        [most, 1],
        np.array(["hawk", "soldier"]),
        [(1.25, 2.5), (3.0, 4.0)],
        factions=[None, "blue"],
        strengths=[1, 0.5],
        facings=90,
        velocities=[(0, 0), (1, -2)],
        elapsed=0.5,
    )
    assert board.unit(1) == Unit(1, "soldier", "blue", (3, 4), (3.0, 4.0), 0.5, 90, (1, -2))
    assert [tag in board for tag in (most, 2, -1)] == [True, False, False]
    assert board.time == 1.5
    board.remove([1, 1])
    board.update()
    assert not board.layer("fire").any()
    board.sync([], [], [])
    assert board.units() == []


def test_integers_are_cells_and_floats_are_points():
    terrain = Terrain(np.ones((6, 8)), grid="odd-r", cell_size=10, origin=(100, 0))
    board = Board(RULES, terrain)
    centers = board.points([(0, 0), (1, 0), (0, 1)])
    assert_allclose(np.hypot(*(centers[1:] - centers[0]).T), 10, 1e-5)
    assert centers[0, 0] == 105
    assert board.cells(centers).tolist() == [[0, 0], [1, 0], [0, 1]]
    route = board.ask(Question("path"), (0, 0), target=centers[2])
    assert route.cells.tolist() == [[0, 0], [0, 1]]


def test_wrapping_and_corners():
    def length(cells, **options):
        route = Board("", Terrain(cells, **options)).ask(Question("path"), (0, 0), target=(2, 1))
        return route and route.length

    assert length(np.ones((3, 3)), grid="square4") == 3
    assert length(np.ones((3, 3)), grid="square4", wrap="x") == 2
    assert not length([[1, 0, 1], [0, 1, 1]])
    assert length([[1, 0, 1], [0, 1, 1]], cut_corners="both") == pytest.approx(1 + 2**0.5)


def test_edits_by_positions_and_by_mask(board):
    expected = board.costs()
    board.edit([(1, 2), (3, 4)], cost=[5, 6])
    board.edit((15, 9), passable=True)
    where = np.zeros(board.shape, bool)
    where[7, 20:23] = True
    board.edit(where, cost=np.arange(600).reshape(20, 30) + 1, costs={"flying": 2})
    expected[[2, 4, 9], [1, 3, 15]] = 5, 6, 1
    expected[7, 20:23] = 231, 232, 233
    assert_array_equal(board.costs(), expected)
    assert board.costs("flying")[7, 19:24].tolist() == [1, 2, 2, 2, 1]
    assert board.sees([(14, 9), (14, 10)], [(16, 9), (16, 10)]).tolist() == [True, False]


def test_edges_tolls_and_portals():
    board = Board("classes = ['boat']", Terrain(np.ones((1, 5)), costs={"boat": 2}))

    def cost(class_=None):
        route = board.ask(Question("path", class_=class_), (0, 0), target=(4, 0))
        return route and route.cost

    board.set_toll((0, 0), (1, 0), 3)
    assert (cost(), cost("boat")) == (7, 11)
    board.set_thin_wall((2, 0), (3, 0), "window")
    assert not cost()
    assert board.ask(Question("line-of-sight"), (0, 0), target=(4, 0)) is True
    board.set_portal((0, 0), (4, 0), 9, class_="boat")
    assert not cost()
    assert cost("boat") == 9


def test_the_games_own_sight(board):
    seen = np.zeros(board.shape, np.uint8)
    seen[4, 25] = 2
    assert board.values("known.enemy", (25, 4)) == 0
    board.report_sight("eyes", "red", seen)
    board.update(1)
    assert board.values("known.enemy", (25, 4)) == 8

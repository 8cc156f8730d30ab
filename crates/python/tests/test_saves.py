"""Saves, pickles and snapshots."""

import copy
import pickle

import pytest
from numpy.testing import assert_array_equal

from defilade import Board, SaveError
from recorded import ROOT


def through_a_file(board, folder):
    board.save(folder / "é.defilade")
    return Board.open(str(folder / "é.defilade"))


def restored(board, _):
    other = Board({"map": {"rows": "."}})
    other.restore(board)
    return other


WAYS = {
    "file": through_a_file,
    "bytes": lambda board, _: Board.from_bytes(bytearray(board.to_bytes())),
    "pickle": lambda board, _: pickle.loads(pickle.dumps(board)),
    "copy": lambda board, _: copy.copy(board),
    "deep copy": lambda board, _: copy.deepcopy(board),
    "restore": restored,
}


@pytest.mark.parametrize("way", WAYS.values(), ids=WAYS)
def test_a_board_keeps_its_fog_memory_and_clock(board, tmp_path, way):
    board.sync([1, 2], "soldier", [(25, 18), (2, 2)], factions=["red", "blue"], elapsed=2)
    board.edit((0, 0), passable=False)
    other = way(board, tmp_path)
    # Red still fears the place where it last saw unit 2.
    assert other.values("known.enemy", (8, 11)) > 7
    for step in range(12):
        assert (other.time, other.units()) == (board.time, board.units())
        assert other.ask("retreat", 1) == board.ask("retreat", 1)
        for name in [*board.layers, "eyes.red.unseen-for"]:
            assert_array_equal(other.layer(name), board.layer(name))
        for each in board, other:
            each.sync([1, 4], "soldier", [(25, step), (20, 2)], factions=["red", "blue"], elapsed=1)
    other.update(1)
    assert other.time == board.time + 1


def test_what_is_no_board_is_refused(board, tmp_path):
    data = board.to_bytes()
    for bad, cause in (data[:-1], "cut short"), (data[:-1] + b"?", "damaged"), (b"text", "not a"):
        with pytest.raises(SaveError, match=cause):
            Board.from_bytes(bad)
    with pytest.raises(SaveError, match="another type"):
        Board.open(ROOT / "tests/saves/format-2-house.defilade")
    with pytest.raises(FileNotFoundError, match="missing"):
        Board.open(tmp_path / "missing")
    with pytest.raises(OSError, match="not a file"):
        board.save(tmp_path)

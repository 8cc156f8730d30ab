"""Influence maps, safe routes and exact vision for game AI.

A `Board` runs rules on a `Terrain`. Give it the game's units once a frame with `Board.sync`, and
put questions to it with `Board.ask`.

A position is `(x, y)`, and an array over the map is indexed `[y, x]`. A position of integers is a
cell, and one of floats is a point in the world. Every array that comes back is yours to keep.
"""

from defilade import army
from defilade._core import VERSION as _VERSION
from defilade.answers import (
    Building,
    Flow,
    Impossible,
    LineOfFire,
    Moves,
    Opening,
    Route,
    Site,
    Spot,
    Spots,
    Total,
    Unit,
    Wall,
)
from defilade.board import Board
from defilade.errors import DefiladeError, InputError, RulesError, SaveError, UnknownUnitError
from defilade.heat import Heat
from defilade.regions import Choke, Ramp, Region, Regions
from defilade.rules import Question, run
from defilade.terrain import Terrain

__version__ = _VERSION

__all__ = [
    "Board",
    "Building",
    "Choke",
    "DefiladeError",
    "Flow",
    "Heat",
    "Impossible",
    "InputError",
    "LineOfFire",
    "Moves",
    "Opening",
    "Question",
    "Ramp",
    "Region",
    "Regions",
    "Route",
    "RulesError",
    "SaveError",
    "Site",
    "Spot",
    "Spots",
    "Terrain",
    "Total",
    "Unit",
    "UnknownUnitError",
    "Wall",
    "army",
    "run",
]

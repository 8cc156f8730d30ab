"""The decisions of a real-time strategy bot: fights, squads, formations, building and scouting.

Fighters, bodies and formations are on a flat plane, in world units and seconds. A range runs from
the edge of one body to the edge of the other. The functions that take a board count in cells.
"""

from defilade.answers import Forecast, Shot, Squad
from defilade.army._fights import Fighter, Weapon, focus_fire, forecast
from defilade.army._groups import (
    Arc,
    BodyIndex,
    Line,
    Ring,
    Squads,
    assign,
    assign_nearest,
    formation,
)
from defilade.army._sites import best_site, scouting_spot, wall_off

__all__ = [
    "Arc",
    "BodyIndex",
    "Fighter",
    "Forecast",
    "Line",
    "Ring",
    "Shot",
    "Squad",
    "Squads",
    "Weapon",
    "assign",
    "assign_nearest",
    "best_site",
    "focus_fire",
    "forecast",
    "formation",
    "scouting_spot",
    "wall_off",
]

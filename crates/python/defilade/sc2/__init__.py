"""Defilade for bots that are written with python-sc2 (`burnysc2` on PyPI).

    self.field = Battlefield(self)    # in on_start
    self.field.update()               # first in each on_step

It is tested on recorded frames, and has not met the live game.
"""

from defilade.sc2._battlefield import Battlefield, Mover

__all__ = ["Battlefield", "Mover"]

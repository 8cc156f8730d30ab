"""Enemy units that have gone out of sight. The game itself remembers buildings."""

from sc2.bot_ai import BotAI
from sc2.unit import Unit

# The place that a unit has just left is still in sight, so it is not forgotten for this long.
_GRACE = 3.0
# A cell's value in the game's visibility grid while it is in sight.
_IN_SIGHT = 2


class Memory:
    """Each enemy unit as it was last seen.

    One is forgotten when it dies, when it has been unseen for `seconds`, or when its place is seen
    empty. A burrowed one cannot be seen there anyway, so its place does not count.
    """

    def __init__(self, seconds: float) -> None:
        self._seconds = seconds
        self._last_seen: dict[int, tuple[Unit, float]] = {}

    def update(self, bot: BotAI) -> list[Unit]:
        """Catches up with the game, and gives the units that are remembered but not in sight."""
        now, sight, dead = bot.time, bot.state.visibility.data_numpy, bot.state.dead_units
        lost, self._last_seen = (
            self._last_seen,
            {it._proto.tag: (it, now) for it in bot.enemy_units},
        )
        # A drone keeps its tag when it becomes an extractor.
        buildings = bot.enemy_structures.tags
        remembered = []
        for tag, (unit, seen) in lost.items():
            if tag in self._last_seen or tag in dead or tag in buildings:
                continue
            x, y = unit.position_tuple
            is_gone = sight[int(y), int(x)] == _IN_SIGHT and not unit.is_burrowed
            if now - seen <= (min(_GRACE, self._seconds) if is_gone else self._seconds):
                self._last_seen[tag] = unit, seen
                remembered.append(unit)
        return remembered

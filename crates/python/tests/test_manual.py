"""Runs the code of the manual's page and of the package's front page."""

import asyncio
import re

from sc2.ids.ability_id import AbilityId
from sc2.ids.unit_typeid import UnitTypeId as Type
from sc2.position import Point2

from recorded import ROOT, US, Game


def run(page):
    blocks, names = re.findall(r"(?s)```python\n(.*?)```", (ROOT / page).read_text()), {}
    assert blocks
    for block in blocks:
        exec(compile(block, page, "exec"), names)
    return names


def test_the_front_page():
    assert run("crates/python/README.md")["route"].length > 35


def test_the_manuals_bot_kites(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    game, at = Game(bot=run("docs/python.md")["Kiter"]()), Point2((110.5, 152.5))
    bot = game.bot
    asyncio.run(bot.on_start())
    marine = game.add(Type.MARINE, at, US)

    def order():
        game.step()
        asyncio.run(bot.on_step(0))
        (action,) = bot.actions
        bot.actions.clear()
        assert action.unit.tag == marine
        return action.ability, action.target

    ability, point = order()
    assert ability == AbilityId.MOVE_MOVE
    assert 2 < point.distance_to(at) < 5

    zealot = game.add(Type.ZEALOT, at + Point2((1.5, 0)))
    assert order() == (AbilityId.ATTACK, game.unit(zealot))

    next(unit for unit in game.raw.units if unit.tag == marine).weapon_cooldown = 10
    ability, point = order()
    assert ability == AbilityId.MOVE_MOVE
    assert point.x < at.x
    assert bot.field.is_safe(point)

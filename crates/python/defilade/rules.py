"""Rules and questions. Their keys are those of a scenario file."""

import json
import os
from collections.abc import Mapping
from typing import Any, TypeAlias

from defilade import _core

Rules: TypeAlias = str | Mapping[str, Any] | os.PathLike[str]


def _read(rules: Rules) -> _core.Rules:
    if isinstance(rules, os.PathLike):
        return _core.Rules.open(rules)
    if isinstance(rules, Mapping):
        return _core.Rules("<dict>", _core.to_toml(rules))
    if not isinstance(rules, str):
        raise TypeError(f"rules must be TOML text, a dict or a path, not {type(rules).__name__}")
    # Every line of TOML that sets anything has an equals sign.
    if rules.lower().endswith(".toml") and "=" not in rules:
        return _core.Rules.open(rules)
    return _core.Rules("<string>", rules)


def run(path: str | os.PathLike[str], *, explain: bool = False) -> dict[str, Any]:
    """Answers every question of a scenario file, as `defilade run --json` does.

    With `explain`, each `best` answer also has each step's part in its scores.
    """
    answers: dict[str, Any] = json.loads(_core.run(_core.Rules.open(path), explain))
    return answers


class Question:
    """A question that is written in code, to ask in place of one that the rules name.

    It takes the `ask` and the keys of a `[queries.NAME]` table, with `class_` for `class` and
    `from_` for `from`. Positions among the keys are cells. A key that is `None` is left out.

        Question("safest-cell", threat="fire.enemy", walk=5)
        Question("path", avoid={"fire.enemy": 2}, smooth=True)

    A board checks it when it is first asked, and then keeps it ready. So keep those that you ask
    in every frame, and give what changes as the asker and the `target`.
    """

    __slots__ = ("_text",)

    def __init__(self, ask: str, /, **keys: object) -> None:
        table = {key.removesuffix("_"): value for key, value in keys.items()}
        self._text = _core.to_toml({"ask": ask, **table})

    def __repr__(self) -> str:
        return f"<Question {self._text!r}>"

"""The exceptions. An argument of the wrong type or dtype raises Python's own `TypeError`."""


class DefiladeError(Exception):
    """The base of all of Defilade's exceptions."""

    def __str__(self) -> str:
        return str(self.args[0]) if self.args else ""


class InputError(DefiladeError, ValueError):
    """An argument has the wrong shape, is NaN or out of range, or names something unknown."""


class RulesError(DefiladeError, ValueError):
    """The rules or a `Question` are wrong. `path`, `line` and `column` say where, if known."""

    def __init__(
        self,
        message: str,
        path: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message, path, line, column)
        self.path, self.line, self.column = path, line, column


class UnknownUnitError(DefiladeError, KeyError):
    """No unit on the board has this `tag`, as when it was left out of the last `sync`."""

    def __init__(self, message: str, tag: int) -> None:
        super().__init__(message, tag)
        self.tag = tag


class SaveError(DefiladeError, ValueError):
    """The data is not a saved board, or is cut short, damaged, too large or of a later release."""

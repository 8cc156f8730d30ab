"""Heat maps."""

from defilade import _arrays, _core


class Heat:
    """A heat map, from `Board.heat`. A notebook shows it as a picture, and `print` as text.

    Row 0 is at the top. It does not follow later changes to the board.
    """

    def __init__(self, drawing: _core.Heat) -> None:
        self._drawing = drawing

    def png(self, width: int = 900, height: int = 900) -> bytes:
        """A PNG file of at most so many pixels. Each side is taken to be from 320 to 4,096."""
        return self._drawing.png(_arrays.whole("width", width), _arrays.whole("height", height))

    def text(self, columns: int = 100, rows: int = 60) -> str:
        """The map as text, shrunk to fit if need be."""
        return self._drawing.text(_arrays.whole("columns", columns), _arrays.whole("rows", rows))

    def _repr_png_(self) -> bytes:
        return self.png()

    def __repr__(self) -> str:
        return self.text()

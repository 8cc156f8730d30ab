"""Checks what users pass, and makes of it the plain C-order arrays that the compiled half takes."""

import array
import operator
from collections.abc import Iterable, Sequence
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

from defilade.errors import InputError

Cell: TypeAlias = tuple[int, int]
Point: TypeAlias = tuple[float, float]
Position: TypeAlias = Sequence[float] | NDArray[Any]
Positions: TypeAlias = Position | Sequence[Sequence[float]] | Sequence[NDArray[Any]]
Shape: TypeAlias = tuple[int, ...]
Floats: TypeAlias = NDArray[np.float32]
Cells: TypeAlias = NDArray[np.int32]
Mask: TypeAlias = NDArray[np.bool_]
Tags: TypeAlias = NDArray[np.uint64]

Whole = TypeVar("Whole", bound=np.integer[Any])

# The most cells in a map. It is checked first, as a broadcast array may stand for terabytes.
MAX_ITEMS = 1 << 26


def numbers(name: str, value: ArrayLike, shape: Shape | None = None) -> NDArray[Any]:
    """An array of real numbers in its own dtype. With a `shape`, it has that or is one number."""
    try:
        given = np.asarray(value)
    except ValueError as error:
        raise InputError(f"`{name}` is not an array of one shape: {error}") from None
    if given.dtype.kind not in "biuf":
        raise TypeError(f"`{name}` must hold real numbers, not the dtype {given.dtype}")
    if given.size > MAX_ITEMS:
        raise InputError(f"`{name}` has over {MAX_ITEMS:,} items")
    if shape is not None and given.shape not in (shape, ()):
        is_turned = len(shape) == 2 and given.shape == shape[::-1]
        hint = ": it is transposed" if is_turned else ""
        raise InputError(f"`{name}` must have the shape {shape}, not {given.shape}{hint}")
    return given


def floats(
    name: str, value: ArrayLike, shape: Shape | None = None, *, finite: bool = True
) -> Floats:
    """A new float32 array. Without `finite`, it may hold NaN and infinity."""
    given = numbers(name, value, shape)
    if given.dtype.kind != "f":
        return given.astype(np.float32, order="C")
    if given.itemsize <= 4:
        result = given.astype(np.float32, order="C")
    else:
        with np.errstate(over="ignore"):
            result = given.astype(np.float32, order="C")
    if not np.isfinite(result).all():
        if finite and not np.isfinite(given).all():
            raise InputError(f"`{name}` holds NaN or infinity")
        if (np.isinf(result) & np.isfinite(given)).any():
            raise InputError(f"`{name}` holds a number that is too large for float32")
    return result


def wholes(
    name: str,
    value: ArrayLike,
    dtype: type[Whole],
    shape: Shape | None = None,
    most: int | None = None,
) -> NDArray[Whole]:
    """A new array of integers, up to `most` or the limit of the dtype."""
    given = numbers(name, value, shape)
    if given.size and (given.dtype != dtype or most is not None):
        limits = np.iinfo(dtype)
        low, high = limits.min, limits.max if most is None else most
        is_whole = given.dtype.kind != "f" or (given == np.floor(given)).all()
        if not (is_whole and low <= given.min().item() and given.max().item() <= high):
            raise InputError(f"`{name}` must hold whole numbers from {low} to {high}")
    return given.astype(dtype, order="C")


def whole(name: str, value: int, most: int = 2**32 - 1) -> int:
    """One integer from 0 to `most`."""
    if not 0 <= operator.index(value) <= most:
        raise InputError(f"`{name}` must be from 0 to {most}, not {value}")
    return int(value)


def mask(name: str, value: ArrayLike, shape: Shape) -> Mask:
    """A new array of this shape, which is true where the value is not 0."""
    given = numbers(name, value, shape)
    if given.dtype.kind == "f" and np.isnan(given).any():
        raise InputError(f"`{name}` holds NaN")
    return np.array(np.broadcast_to(given != 0, shape), order="C")


def over_map(name: str, value: ArrayLike, shape: Shape, *, finite: bool = True) -> Floats:
    """A float32 for each cell. One number fills the map."""
    return np.ascontiguousarray(np.broadcast_to(floats(name, value, shape, finite=finite), shape))


def pairs(name: str, value: ArrayLike) -> NDArray[Any]:
    """An array of shape `(n, 2)`, from such an array or from one pair."""
    given = numbers(name, value)
    if given.dtype.kind == "b":
        raise TypeError(f"`{name}` must hold positions, not booleans")
    if given.shape in ((2,), (0,)):
        return given.reshape(-1, 2)
    if given.ndim != 2 or given.shape[1] != 2:
        raise InputError(f"`{name}` must have the shape (n, 2), not {given.shape}")
    return given


def points(name: str, value: ArrayLike) -> Floats:
    """World points, in an array of shape `(n, 2)`."""
    return floats(name, pairs(name, value))


def positions(name: str, value: ArrayLike) -> Floats | Cells:
    """An array of shape `(n, 2)`: of points if it was given floats, and otherwise of cells."""
    given = pairs(name, value)
    return floats(name, given) if given.dtype.kind == "f" else wholes(name, given, np.int32)


def counted(name: str, column: NDArray[Any], count: int) -> NDArray[Any]:
    """The column, if it has this length."""
    if len(column) != count:
        raise InputError(f"`{name}` must hold {count} positions, not {len(column)}")
    return column


def tags(value: Iterable[int]) -> Tags:
    """A new array of tags. A list is not left to numpy, which may round large ones to floats."""
    if isinstance(value, np.ndarray):
        if value.dtype.kind not in "iu" and value.size:
            raise TypeError(f"`tags` must hold integers, not the dtype {value.dtype}")
        if value.ndim != 1:
            raise InputError(f"`tags` must have the shape (n,), not {value.shape}")
        return wholes("tags", value, np.uint64)
    try:
        return np.array(array.array("Q", list(value)), np.uint64)
    except OverflowError:
        raise InputError("a tag must be from 0 to 2**64 - 1") from None
    except TypeError as error:
        raise TypeError(f"`tags` must hold integers: {error}") from None


def names(name: str, value: Iterable[object], count: int) -> list[object]:
    """A column of so many names, as a list."""
    column = list(value.tolist() if isinstance(value, np.ndarray) else value)
    if len(column) != count:
        raise InputError(f"`{name}` must hold {count} names, not {len(column)}")
    return column

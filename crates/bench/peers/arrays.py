"""Arrays that several peers need."""

import numpy as np

CACHE_LINE = 64


def aligned(shape, values=0):
    """A float32 array that starts on a cache line, as numpy's own need not."""
    size = int(np.prod(shape)) * 4
    room = np.empty(size + CACHE_LINE, np.uint8)
    lead = -room.ctypes.data % CACHE_LINE
    array = room[lead : lead + size].view(np.float32).reshape(shape)
    array[...] = values
    return array


def distances(reach):
    """The distance from the middle of a square that extends `reach` cells each way."""
    rows, columns = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    return np.hypot(rows, columns)


def cone(radius):
    """A linear falloff, without the rim where it is zero."""
    return np.maximum(1 - distances(radius - 1) / radius, 0).astype(np.float32)


def flat_indices(positions, side):
    columns, rows = np.transpose(positions)
    return rows * side + columns

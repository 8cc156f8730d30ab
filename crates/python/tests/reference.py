"""Slow answers that share no code with the library."""

import itertools

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra


def cheapest(costs, starts, *, diagonal=2**0.5, cuts_corners=False):
    """The cost from each start to each cell, as `[start, y, x]`. A step pays for its end."""
    (height, width), walled = costs.shape, np.pad(costs, 1, constant_values=np.inf)
    index = np.arange(costs.size).reshape(costs.shape)

    def beside(x, y):
        return walled[1 + y : 1 + y + height, 1 + x : 1 + x + width]

    edges = []
    for x, y in set(itertools.product((-1, 0, 1), repeat=2)) - {(0, 0)}:
        legal = np.isfinite(
            costs + beside(x, y) + (0 if cuts_corners else beside(x, 0) + beside(0, y))
        )
        paid = beside(x, y)[legal].astype(float) * (diagonal if x and y else 1)
        edges.append((paid, index[legal], index[legal] + y * width + x))
    paid, tails, heads = map(np.concatenate, zip(*edges, strict=True))
    graph = coo_array((paid, (tails, heads)), shape=(costs.size,) * 2).tocsr()
    return dijkstra(graph, indices=[y * width + x for x, y in starts]).reshape(-1, height, width)


def cost_along(costs, cells, diagonal=2**0.5):
    lengths = np.where(np.diff(cells, axis=0).all(axis=1), diagonal, 1)
    return (lengths * costs[cells[1:, 1], cells[1:, 0]]).sum()


def distances(shape, point):
    """From a world point to the centre of each cell."""
    rows, columns = np.indices(shape) + 0.5
    return np.hypot(columns - point[0], rows - point[1])

"""Routes with pyastar2d, and distance fields with tcod. A cost of 0 in the input is a wall."""

import numpy as np
import pyastar2d.astar
import tcod.path

from arrays import flat_indices


def astar(job):
    weights = np.float32(job.costs)
    weights[weights == 0] = np.inf
    ends = [flat_indices(trip, job.width).tolist() for trip in job.trips]
    search = pyastar2d.astar.astar

    # The `astar_path` wrapper would scan and copy the weights for every route.
    def run():
        for start, goal in ends:
            yield search(weights, job.height, job.width, start, goal, job.diagonal, 0)

    return {"astar, without its wrapper's copy": lambda: run}


def field(job):
    def flooding(cost_type):
        costs = np.array(job.costs, cost_type).reshape(job.height, job.width)
        distances = tcod.path.maxarray(costs.shape, np.int32)
        far = np.iinfo(np.int32).max

        def run():
            for column, row in job.goals:
                distances.fill(far)
                distances[row, column] = 0
                yield tcod.path.dijkstra2d(distances, costs, job.straight, job.diagonal, out=distances)

        return run

    return {
        "dijkstra2d in place, 16-bit costs": lambda: flooding(np.int16),
        "dijkstra2d in place, 32-bit costs": lambda: flooding(np.int32),
    }

"""Field of view with tcod."""

import warnings

import numpy as np
import tcod.map
from tcod.constants import FOV_SYMMETRIC_SHADOWCAST


def shadowcast(job):
    """Each answer is a mask of the square that extends `radius` cells from the viewer."""
    radius, span = job.radius, 2 * job.radius + 1
    clear = np.pad(np.array(job.clear, bool).reshape(job.side, job.side), radius)

    def by_function():
        compute_fov, middle = tcod.map.compute_fov, (radius, radius)
        for column, row in job.viewers:
            window = clear[row : row + span, column : column + span]
            yield compute_fov(window, middle, radius, True, FOV_SYMMETRIC_SHADOWCAST)

    def by_reused_map():
        # `Map` is deprecated, but nothing else in tcod reuses its buffer.
        with warnings.catch_warnings(action="ignore"):
            reused = tcod.map.Map(span, span)
            window, seen, compute_fov = reused.transparent, reused.fov, reused.compute_fov

        def run():
            for column, row in job.viewers:
                window[...] = clear[row : row + span, column : column + span]
                compute_fov(radius, radius, radius, True, FOV_SYMMETRIC_SHADOWCAST)
                yield seen

        return run

    return {
        "compute_fov on a cropped window": lambda: by_function,
        "a reused Map of a cropped window": by_reused_map,
    }

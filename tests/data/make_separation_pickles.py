"""Write the `separation_<version>_<case>.pickle` fixtures with the installed densitylab.

Run `python tests/data/make_separation_pickles.py VERSION [CASE ...]` when the pickle format
changes. Never regenerate an existing fixture: it records what an earlier release wrote.
"""

import pickle
import sys
import warnings
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

import densitylab as dl


def draw_clusters(means, size):
    noise = np.random.default_rng(0).normal(size=(len(means) * size, 2))
    return np.repeat(means, size, axis=0) + noise


def draw_moons(size):
    rng = np.random.default_rng(0)
    angles = rng.uniform(0, np.pi, size)
    arc = np.column_stack([np.cos(angles), np.sin(angles)])
    return np.vstack([arc, [1, 0.5] - arc]) + 0.05 * rng.normal(size=(2 * size, 2))


TWO_CLUSTERS = draw_clusters([[0, 0], [8, 3]], 60)
TABLE = pd.DataFrame(np.vstack([[np.nan, 1], TWO_CLUSTERS, [1e9, 0]]), columns=["width", "height"])

# Each case has the points, the options of `separate`, and the pickle protocol.
CASES = {
    "one_group": (draw_clusters([[0, 0]], 50), {}, 5),
    "lines": (draw_clusters([[0, 0], [8, 0], [4, 7]], 70), {"assign": "lines"}, 0),
    "basins": (TWO_CLUSTERS, {"assign": "basins", "min_size": 10, "strictness": 0.5}, 2),
    "curved": (draw_moons(300), {}, 4),
    "nested": (draw_clusters([[0, 0], [9, 0], [1e6, 0], [1e6, 9]], 60), {}, 5),
    "rounded": (TWO_CLUSTERS.round(), {}, 3),
    "point_masses": (np.repeat([[0, 0], [5, 5], [10, 0]], 40, axis=0), {}, 1),
    "table": (TABLE, {}, 5),
    "used": (TWO_CLUSTERS, {"assign": "basins"}, 5),
}


def describe_separation(separation, queries):
    """Collect the output of every documented member of `separation`."""
    ax = separation.plot(Figure().subplots())
    rules = (None, "auto", "lines", "basins")
    return {
        "labels": separation.labels.tolist(),
        "n_components": separation.n_components,
        "columns": separation.columns,
        "info": separation.info,
        "repr": repr(separation),
        "predictions": {rule: separation.predict(queries, rule).tolist() for rule in rules},
        "plot": {
            "points": ax.collections[0].get_offsets().tolist(),
            "boundary_bounds": [
                list(contour.get_paths()[0].get_extents().bounds) for contour in ax.collections[1:]
            ],
            "limits": [*ax.get_xlim(), *ax.get_ylim()],
            "text": [ax.get_xlabel(), ax.get_ylabel(), ax.get_title("right")],
        },
    }


def write_fixture(version, case):
    points, options, protocol = CASES[case]
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        separation = dl.separate(points, **options)
    rng = np.random.default_rng(1)
    noise = rng.normal(size=(300, 2)) * np.geomspace(0.1, 100, 300)[:, None]
    queries = rng.choice(np.asarray(points, float), 300) + noise
    if case == "used":  # Fill every lazily computed attribute, and add one as a user might.
        describe_separation(separation, queries)
        separation.note = "set by the user"
    fixture = {
        "compressed_pickle": zlib.compress(pickle.dumps(separation, protocol), 9),
        "queries": queries.tolist(),
        "expected": describe_separation(separation, queries),
    }
    path = Path(__file__).with_name(f"separation_{version}_{case}.pickle")
    path.write_bytes(pickle.dumps(fixture, 5))


if __name__ == "__main__":
    for case in sys.argv[2:] or CASES:
        write_fixture(sys.argv[1], case)

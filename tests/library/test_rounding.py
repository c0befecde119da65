"""Detection of the rounding step."""

import numpy as np
import pytest

from densitylab import Sample, datasets
from densitylab.preprocessing.rounding import detect_rounding_step

rng = np.random.default_rng(5)
NORMAL = rng.normal(size=300_000)
DIGITS = np.repeat(np.arange(10.0), 1000)
TIMESTAMPS = 1e6 * rng.random(2000)


def detect_data_step(x):
    sample = Sample.from_values(np.asarray(x, dtype=float))
    return sample.to_data_scale(detect_rounding_step(sample))


ROUNDED = {
    "digits": (DIGITS, 1),
    "three values": ([1, 1, 2, 3, 3], 1),
    "no gap of one step": (np.repeat([0, 2, 5, 7], 9), 1),
    "few values": (NORMAL[:20].round(1), 0.1),
    "fine step in a large sample": (NORMAL.round(4), 1e-4),
    "float32": (NORMAL[:500].round(2).astype(np.float32), 0.01),
    "differences of timestamps": ((TIMESTAMPS + NORMAL[:2000].round(1)) - TIMESTAMPS, 0.1),
    "a few off-lattice values": ([*DIGITS, 3.95, 4.5, 0.31, 8.02], 1),
    "2% off-lattice values": ([*np.tile(DIGITS, 20), *rng.uniform(0, 9, 4000)], 1),
    "an imputed mean": ([*NORMAL[:300].round(1), *[0.0437] * 8], 0.1),
    "an outlier": ([*DIGITS[::100], 1e15], 1),
    "zero-inflated": (np.where(rng.random(300_000) < 0.8, 0, NORMAL.round(3)), 0.001),
    "inches in centimetres": ((2.54 * (67 + 4 * NORMAL[:400]).round()).round(1), 2.54),
    "integer minutes": (datasets.old_faithful()["waiting"], 1),
    "seconds in minutes": (datasets.old_faithful()["eruptions"], 1 / 60),
}
UNROUNDED = {
    "continuous": NORMAL,
    "the spacing of floats": 1e9 + NORMAL[:500],
    "one atom": np.where(rng.random(1000) < 0.8, 0, NORMAL[:1000]),
    "two atoms": np.clip(NORMAL[:1000], -0.1, 0.1),
    "two values": [0, 0, 0, 0, 1],
    "an outlier": [*rng.random(6000), 1e15],
    "sentinels": [-9999, *(0.01 * NORMAL[:200]), 9999],
    "narrow clusters": rng.integers(0, 12, 600) + 0.01 * NORMAL[:600],
    "ten orders of magnitude": [0, *10 ** rng.uniform(-5, 5, 2000)],
    "duplicate rows": np.repeat(NORMAL[:100], 5),
    "half rounded": [*NORMAL[:500].round(), *NORMAL[500:1000]],
}


@pytest.mark.parametrize("case", ROUNDED)
def test_rounding_step_is_detected(case):
    x, expected_step = ROUNDED[case]
    assert detect_data_step(x) == pytest.approx(expected_step, rel=2e-3)


@pytest.mark.parametrize("case", UNROUNDED)
def test_unrounded_data_have_zero_step(case):
    assert detect_data_step(UNROUNDED[case]) == 0


@pytest.mark.parametrize(("shift", "factor"), [(0, 1e-10), (0, 1e10), (1e9, 1), (-40, -1.8)])
@pytest.mark.parametrize("case", ["digits", "few values", "seconds in minutes"])
def test_step_is_affine_equivariant(case, shift, factor):
    x, expected_step = ROUNDED[case]
    assert detect_data_step(shift + factor * x) == pytest.approx(
        abs(factor) * expected_step, rel=2e-3
    )


def test_small_continuous_samples_have_no_false_positives():
    assert not any(detect_data_step(rng.normal(size=n)) for n in range(2, 22) for _ in range(100))

"""The Marchenko-Pastur density with ratio 0.4 and variance parameter 1."""

import numpy as np

from study.curve import proportional_to

_RATIO = 0.4
_LOWER, _UPPER = (1 - _RATIO**0.5) ** 2, (1 + _RATIO**0.5) ** 2

density = proportional_to(lambda x: np.sqrt((_UPPER - x) * (x - _LOWER)) / x, _LOWER, _UPPER)

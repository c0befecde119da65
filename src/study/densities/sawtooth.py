"""A sawtooth wave with four periods: proportional to 0.2 + (x mod 1) on [0, 4]."""

import numpy as np

from study.curve import proportional_to

density = proportional_to(lambda x: 0.2 + np.mod(x, 1), 0, 4)

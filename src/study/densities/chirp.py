"""A sinusoid of increasing frequency: proportional to 1 + 0.8 sin(6πx²) on [0, 1]."""

import numpy as np

from study.curve import proportional_to

density = proportional_to(lambda x: 1 + 0.8 * np.sin(6 * np.pi * x**2), 0, 1)

"""The Fejér kernel, proportional to (sin x / x)², truncated to [-4π, 4π]."""

import numpy as np

from study.curve import proportional_to

density = proportional_to(lambda x: np.sinc(x / np.pi) ** 2, -4 * np.pi, 4 * np.pi)

"""The three-component normal mixture of Aghamiri et al. (2025), their Eq. 36."""

import numpy as np

from densitylab.shapes.normal_mixture import NormalMixture

# The weights in the source sum to 1.75, so they are normalised here.
density = NormalMixture(np.array([0.5, 1, 0.25]) / 1.75, means=[20, 40, 70], sds=[10, 20, 10])

"""The three-component normal mixture fitted to the galaxy velocities by maximum likelihood.

The unit is km/s.
"""

from densitylab.shapes.normal_mixture import NormalMixture

density = NormalMixture(
    weights=[0.085365, 0.878051, 0.036584],
    means=[9710.14, 21400.10, 33044.38],
    sds=[422.51, 2194.55, 921.72],
)

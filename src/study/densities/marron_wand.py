"""The 15 normal mixtures of Marron and Wand.

References
----------
.. [1] J. S. Marron and M. P. Wand, "Exact Mean Integrated Squared Error", The Annals of
   Statistics, 20, 712-736, 1992.
"""

from densitylab.shapes.normal_mixture import NormalMixture

# Each component is (weight, mean, standard deviation). The order is that of the paper.
MIXTURES: dict[str, list[tuple[float, float, float]]] = {
    "gaussian": [(1, 0, 1)],
    "skewed_unimodal": [(1 / 5, 0, 1), (1 / 5, 1 / 2, 2 / 3), (3 / 5, 13 / 12, 5 / 9)],
    "strongly_skewed": [(1 / 8, 3 * ((2 / 3) ** j - 1), (2 / 3) ** j) for j in range(8)],
    "kurtotic_unimodal": [(2 / 3, 0, 1), (1 / 3, 0, 1 / 10)],
    "outlier": [(1 / 10, 0, 1), (9 / 10, 0, 1 / 10)],
    "bimodal": [(1 / 2, -1, 2 / 3), (1 / 2, 1, 2 / 3)],
    "separated_bimodal": [(1 / 2, -3 / 2, 1 / 2), (1 / 2, 3 / 2, 1 / 2)],
    "asymmetric_bimodal": [(3 / 4, 0, 1), (1 / 4, 3 / 2, 1 / 3)],
    "trimodal": [(9 / 20, -6 / 5, 3 / 5), (9 / 20, 6 / 5, 3 / 5), (1 / 10, 0, 1 / 4)],
    "claw": [(1 / 2, 0, 1), *((1 / 10, j / 2 - 1, 1 / 10) for j in range(5))],
    "double_claw": [
        *((49 / 100, mean, 2 / 3) for mean in (-1, 1)),
        *((1 / 350, (j - 3) / 2, 1 / 100) for j in range(7)),
    ],
    "asymmetric_claw": [
        (1 / 2, 0, 1),
        *((2 ** (1 - j) / 31, j + 1 / 2, 2**-j / 10) for j in range(-2, 3)),
    ],
    "asymmetric_double_claw": [
        *((46 / 100, mean, 2 / 3) for mean in (-1, 1)),
        *((1 / 300, -j / 2, 1 / 100) for j in (1, 2, 3)),
        *((7 / 300, j / 2, 7 / 100) for j in (1, 2, 3)),
    ],
    "smooth_comb": [(2 ** (5 - j) / 63, (65 - 96 / 2**j) / 21, 32 / 63 / 2**j) for j in range(6)],
    "discrete_comb": [
        *((2 / 7, (12 * j - 15) / 7, 2 / 7) for j in range(3)),
        *((1 / 21, 2 * j / 7, 1 / 21) for j in (8, 9, 10)),
    ],
}


def make_mixture(name: str) -> NormalMixture:
    """Make the density of the entry `name` of `MIXTURES`."""
    return NormalMixture(*zip(*MIXTURES[name], strict=True))

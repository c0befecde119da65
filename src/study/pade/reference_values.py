"""The grids on which the source paper appears to have computed its metrics.

reference_values.csv transcribes Tables 1 to 12 of Aghamiri, Hosseini, Green and Oommen,
"Nonparametric Probability Density Function Estimation Using the Padé Approximation", Algorithms
18(2), 88, 2025, doi:10.3390/a18020088. Their "Proposed Method" is `pade2`. The study's summaries
store these reference values in the column ``printed``.
"""

# The source paper states neither constant. Both are inferred from its smallest values of BD.
GRID_POINT_COUNT = 1000
GRID_WINDOWS = {"mixture": (0, 100), "beta": (0, 0.8), "gamma": (0, 12), "exponential": (0, 5)}

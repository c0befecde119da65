"""The trials of the leaderboard's three experiments.

Each has its own module, because stored scores are keyed by a hash of everything that the trial's
module imports. `band_coverage` imports the library's estimators, and the other two must not.
"""

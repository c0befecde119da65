"""Training of the network behind `neural` and `auto`, on densities drawn from a prior."""

"""Derives each sample's random number generator from the values that identify the sample."""

import hashlib

import numpy as np


def make_rng(
    seed: int, scenario: str, level: int, replication: int, is_pilot: bool = False
) -> np.random.Generator:
    """Make the generator from which one `replication` of `scenario` at `level` is drawn."""
    digest = hashlib.sha256(f"{seed}/{scenario}/{level}/{replication}/{is_pilot}".encode()).digest()
    return np.random.default_rng(np.frombuffer(digest[::-1], "<u4"))

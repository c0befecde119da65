"""The protocol of a trial, which is one replication of an experiment."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol

import numpy as np


class Trial(Protocol):
    """One sample, on which any of the experiment's methods can be scored.

    The constructor draws the sample from `rng`. Its arguments are passed by position.

    A class whose levels are sample sizes may set ``max_group_points``. The engine then keeps trials
    with up to that many observations in total in memory, and runs each method on all of them.

    A trial may have a number ``fingerprint`` that changes with its sample and true density. It is
    stored with the scores, and shards that disagree on it cannot be read together.

    Attributes
    ----------
    metrics
        The names of the values that `score` returns.
    """

    metrics: ClassVar[Sequence[str]]

    def __init__(self, scenario: str, level: int, rng: np.random.Generator) -> None: ...

    def score(self, method: str, options: Mapping[str, Any]) -> Sequence[float]:
        """Return one finite value for each metric, whichever methods were scored before."""

"""Timing of R packages inside R, which excludes the start-up time of the interpreter."""

import math
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from densitylab.utils.typing import Floats
from study import r, r_environment

# R's clock has a resolution of 1 ms, so the samples are fitted repeatedly for at least 0.3 s.
# `input` holds the number of samples, then their sizes, then their concatenated values.
_TIMING_TEMPLATE = """
sample_count <- input[1]
sample_sizes <- input[2:(sample_count + 1)]
samples <- split(input[-(1:(sample_count + 1))], rep(seq_len(sample_count), sample_sizes))
try_fit <- function(x) !inherits(try(suppressWarnings(%s), silent = TRUE), "try-error")
try_fit(rnorm(100))
round_count <- 0; success_count <- 0; start_time <- sum(proc.time()[1:2])
repeat {
  for (x in samples) success_count <- success_count + try_fit(x)
  round_count <- round_count + 1; elapsed_seconds <- sum(proc.time()[1:2]) - start_time
  if (elapsed_seconds > 0.3) break
}
if (success_count == 0) NaN else elapsed_seconds / round_count
"""


class RCall(NamedTuple):
    """An R `expression` in the sample `x`, and the `package` that it needs."""

    package: str
    expression: str


def has_r_package(package: str) -> bool:
    """Check whether an installation of R with `package` is available."""
    return _find_session(package) is not None


def time_r_call(call: RCall, samples: Sequence[Floats]) -> float:
    """Measure the CPU seconds of `call`, summed over `samples`.

    The result is NaN if R crashes, or if the expression fails on every sample.
    """
    if (session := _find_session(call.package)) is None:
        raise r.RError(f"no installation of R has the package {call.package!r}")
    input_values = np.concatenate([[len(samples)], [len(x) for x in samples], *samples])
    code = f"library({call.package})\n{_TIMING_TEMPLATE % call.expression}"
    try:
        output_values, _ = session.run(code, input_values)
    except r.RError:
        return math.nan
    return float(output_values[0])


@cache
def _find_session(package: str) -> r.Session | None:
    """Find an R that can load `package`: the one on the PATH, or else the workflow's."""
    for rscript in ("Rscript", str(r_environment.get_rscript_path())):
        session = r.get_session(rscript)
        try:
            session.run(f"library({package}); NULL")
        except r.RError:
            continue
        return session
    return None

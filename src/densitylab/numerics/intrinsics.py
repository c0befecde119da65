"""Operations that are emitted directly as LLVM instructions, so that loops over them vectorise.

Each has a plain Python equivalent, which is used when ``NUMBA_DISABLE_JIT=1``.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numba import extending, types
from numba.core.cgutils import unpack_tuple
from numpy.polynomial.polynomial import polyval

_numba_config: Any = numba.config  # its attributes are created at run time


def _define_intrinsic(equivalent: Callable[..., Any]) -> Callable[[Any], Any]:
    """Return numba's ``intrinsic`` decorator, or without JIT one that substitutes `equivalent`."""
    return (lambda _: equivalent) if _numba_config.DISABLE_JIT else extending.intrinsic


@_define_intrinsic(lambda value: np.float64(value).view(np.int64))
def bitcast_to_int(_context: Any, _value: Any) -> Any:
    """Reinterpret the bits of a float64 as an int64."""

    def generate_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(types.int64))

    return types.int64(types.float64), generate_code


@_define_intrinsic(lambda value: np.int64(value).view(np.float64))
def bitcast_to_float(_context: Any, _value: Any) -> Any:
    """Reinterpret the bits of an int64 as a float64."""

    def generate_code(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], context.get_value_type(types.float64))

    return types.float64(types.int64), generate_code


@_define_intrinsic(lambda coefficients, x: polyval(x, coefficients))
def evaluate_polynomial(_context: Any, coefficients: Any, _x: Any) -> Any:
    """Evaluate a polynomial by Estrin's scheme, unrolled because a loop prevents vectorisation."""

    def generate_code(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        terms, power = unpack_tuple(builder, arguments[0]), arguments[1]
        while len(terms) > 1:
            pairs = zip(terms[::2], terms[1::2], strict=False)
            pair_sums = [builder.fadd(low, builder.fmul(high, power)) for low, high in pairs]
            terms, power = pair_sums + terms[2 * len(pair_sums) :], builder.fmul(power, power)
        return terms[0]

    return types.float64(coefficients, types.float64), generate_code

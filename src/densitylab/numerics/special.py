"""Branch-free polynomial approximations of exp, log and the normal cdf.

Loops that call the C library's versions stay scalar. Loops that call these vectorise, and run
several times faster at a relative error below 1e-12.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from densitylab.numerics.compile import jit_compile, jit_inline
from densitylab.numerics.intrinsics import bitcast_to_float, bitcast_to_int, evaluate_polynomial
from densitylab.utils.typing import Floats

INV_SQRT_2PI = 1 / math.sqrt(2 * math.pi)

_LOG_2 = math.log(2)
_MIN_EXP_ARGUMENT = -700.0  # Below this, exp returns 0 to avoid slow subnormal arithmetic.
_INTEGER_SHIFT = 1.5 * 2.0**52  # Adding this moves an integer into the low bits of the mantissa.
_INTEGER_SHIFT_BITS = int(np.float64(_INTEGER_SHIFT).view(np.int64))
_SQRT_HALF_BITS = int(np.float64(math.sqrt(0.5)).view(np.int64))
_TAIL_SCALE = 4.0


def _fit_polynomial(
    function: Callable[[float], float], degree: int, low: float, high: float
) -> tuple[float, ...]:
    """Interpolate `function` at Chebyshev points; return the coefficients, lowest power first."""
    series = Chebyshev.interpolate(np.vectorize(function), degree, domain=[low, high])
    return tuple(float(coefficient) for coefficient in series.convert(kind=Polynomial).coef.real)


def _compute_scaled_tail(s: float) -> float:
    """Compute Φ(-u) exp(u²/2) / t, where t = 4 / (4 + u) = s + 1/2. It is smooth for all u ≥ 0."""
    t = s + 0.5
    u = _TAIL_SCALE / t - _TAIL_SCALE
    return 0.5 * math.erfc(u / math.sqrt(2)) * math.exp(0.5 * u * u) / t


_EXP_COEFFICIENTS = _fit_polynomial(math.exp, 9, -_LOG_2 / 2, _LOG_2 / 2)
_ATANH_COEFFICIENTS = tuple(1.0 / k for k in range(1, 16, 2))
_TAIL_COEFFICIENTS = _fit_polynomial(_compute_scaled_tail, 17, -0.403, 0.5)


@jit_inline
def exp(x: float) -> float:
    """Compute the exponential of `x`. The result is 0 below -700, and constant above 700."""
    clipped = min(max(x, _MIN_EXP_ARGUMENT), -_MIN_EXP_ARGUMENT)
    exponent = np.rint(clipped * (1 / _LOG_2))
    power_of_2 = bitcast_to_float((bitcast_to_int(exponent + _INTEGER_SHIFT) + 1023) << 52)
    return (
        evaluate_polynomial(_EXP_COEFFICIENTS, clipped - exponent * _LOG_2) * power_of_2
        if x > _MIN_EXP_ARGUMENT
        else 0.0
    )


@jit_compile
def exponentiate_in_place(values: Floats) -> Floats:
    """Replace each of `values` by its exponential, and return the same array."""
    for i in range(len(values)):
        values[i] = exp(values[i])
    return values


@jit_inline
def log(x: float) -> float:
    """Compute the natural logarithm of `x`, which must be positive, finite and not subnormal."""
    exponent = (bitcast_to_int(x) - _SQRT_HALF_BITS) >> 52
    mantissa = bitcast_to_float(bitcast_to_int(x) - (exponent << 52))
    s = (mantissa - 1.0) / (mantissa + 1.0)  # log(mantissa) = 2 atanh(s)
    float_exponent = bitcast_to_float(_INTEGER_SHIFT_BITS + exponent) - _INTEGER_SHIFT
    return float_exponent * _LOG_2 + 2 * s * evaluate_polynomial(_ATANH_COEFFICIENTS, s * s)


@jit_inline
def normal_cdf(u: float) -> float:
    """Compute the standard normal cdf at `u`."""
    t = _TAIL_SCALE / (_TAIL_SCALE + abs(u))
    tail_mass = t * evaluate_polynomial(_TAIL_COEFFICIENTS, t - 0.5) * exp(-0.5 * u * u)
    return tail_mass if u < 0 else 1.0 - tail_mass

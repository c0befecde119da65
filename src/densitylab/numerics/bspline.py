"""The quadratic B-spline with unit knot spacing, centred on zero."""

from densitylab.numerics.compile import jit_inline

SUPPORT_RADIUS = 1.5


@jit_inline
def evaluate_bspline(t: float) -> float:
    """Evaluate the B-spline at `t`."""
    t = abs(t)
    return 0.75 - t * t if t < 0.5 else 0.5 * max(SUPPORT_RADIUS - t, 0.0) ** 2


@jit_inline
def integrate_bspline(t: float) -> float:
    """Integrate the B-spline from -inf to `t`."""
    if abs(t) < 0.5:
        return 0.5 + t * (0.75 - t * t / 3)
    tail_mass = max(SUPPORT_RADIUS - abs(t), 0.0) ** 3 / 6
    return tail_mass if t < 0 else 1.0 - tail_mass

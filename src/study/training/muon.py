"""The Muon optimiser in single precision.

PyTorch's implementation computes in bfloat16, which most CPUs emulate 20 times more slowly.
"""

import math
from collections.abc import Iterable
from typing import Any, override

import torch
from torch import Tensor

_MOMENTUM = 0.95
# Five Newton-Schulz iterations with this odd polynomial map every singular value in (0, 1] to
# approximately 1.
_POLYNOMIAL_COEFFICIENTS, _ITERATION_COUNT = (3.4445, -4.775, 2.0315), 5


class Muon(torch.optim.Optimizer):
    """Nesterov momentum, with each matrix's update orthogonalised and scaled to match Adam's."""

    def __init__(self, matrices: Iterable[Tensor], weight_decay: float) -> None:
        super().__init__(matrices, {"lr": 0.0, "weight_decay": weight_decay})

    @override
    @torch.no_grad()
    def step(self, closure: Any = None) -> Any:
        (group,) = self.param_groups
        for matrix in group["params"]:
            momentum = self.state[matrix].setdefault("momentum_buffer", torch.zeros_like(matrix))
            momentum.lerp_(matrix.grad, 1 - _MOMENTUM)
            direction = _orthogonalise_matrix(matrix.grad.lerp(momentum, _MOMENTUM))
            matrix.mul_(1 - group["lr"] * group["weight_decay"])
            matrix.sub_(direction, alpha=0.2 * math.sqrt(max(matrix.shape)) * group["lr"])


def _orthogonalise_matrix(matrix: Tensor) -> Tensor:
    """Map the singular values of `matrix` to approximately 1, and keep its singular vectors."""
    if matrix.shape[0] > matrix.shape[1]:
        return _orthogonalise_matrix(matrix.T).T
    linear, cubic, quintic = _POLYNOMIAL_COEFFICIENTS
    matrix = matrix / (matrix.norm() + 1e-7)
    for _ in range(_ITERATION_COUNT):
        gram = matrix @ matrix.T
        matrix = linear * matrix + (cubic * gram + quintic * gram @ gram) @ matrix
    return matrix

"""A one-dimensional U-Net with self-attention at its coarsest level.

Tensors have the shape (batch, bin, channel). Every weight is a matrix, those of the convolutions
included, so that the Muon optimiser applies to all of them.
"""

from collections.abc import Sequence
from typing import override

import torch
from torch import Tensor, nn
from torch.nn import functional

_HEAD_COUNT = 4


def _normalise_rms(x: Tensor) -> Tensor:
    """Divide `x` by its root mean square over the channels."""
    return x * torch.rsqrt((x * x).mean(-1, keepdim=True) + 1e-5)


def _make_zero_linear(input_width: int, output_width: int) -> nn.Linear:
    """Make a zero-initialised linear layer, so that its residual block starts as the identity."""
    layer = nn.Linear(input_width, output_width)
    nn.init.zeros_(layer.weight)
    nn.init.zeros_(layer.bias)
    return layer


class GatedConvolution(nn.Module):
    """A residual block: a convolution of kernel size 3, with a SiLU gate."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.input_projection = nn.Linear(3 * width, 2 * width)
        self.output_projection = _make_zero_linear(width, width)

    @override
    def forward(self, x: Tensor) -> Tensor:
        padded = functional.pad(_normalise_rms(x), (0, 0, 1, 1))
        windows = torch.cat([padded[:, :-2], padded[:, 1:-1], padded[:, 2:]], -1)
        gate, value = self.input_projection(windows).chunk(2, -1)
        return x + self.output_projection(functional.silu(gate) * value)


class SelfAttention(nn.Module):
    """A residual block: multi-head self-attention over the bins."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.input_projection = nn.Linear(width, 3 * width)
        self.output_projection = _make_zero_linear(width, width)

    @override
    def forward(self, x: Tensor) -> Tensor:
        projected = self.input_projection(_normalise_rms(x))
        heads = projected.unflatten(-1, (3 * _HEAD_COUNT, -1)).transpose(1, 2)
        query, key, value = heads.chunk(3, 1)
        weights = torch.softmax(query @ key.transpose(2, 3) * query.shape[-1] ** -0.5, -1)
        return x + self.output_projection((weights @ value).transpose(1, 2).flatten(2))


class UNet(nn.Module):
    """One level of the U-Net, with all the coarser levels nested between two convolutions.

    `widths` has each level's channel count, from the finest to the coarsest. The coarsest level has
    `depth` self-attention blocks, which alternate with convolutions.
    """

    def __init__(self, widths: Sequence[int], depth: int) -> None:
        super().__init__()
        width, *coarser_widths = widths
        self.input_block = GatedConvolution(width)
        self.output_block = GatedConvolution(width)
        if coarser_widths:
            self.inner_blocks = nn.Sequential(
                Downsample(width, coarser_widths[0]),
                UNet(coarser_widths, depth),
                Upsample(coarser_widths[0], width),
            )
        else:
            block_types = (GatedConvolution, SelfAttention)
            blocks = [block_type(width) for _ in range(depth) for block_type in block_types]
            # `input_block` replaces the first convolution.
            self.inner_blocks = nn.Sequential(*blocks[1:])
        self.is_coarsest = not coarser_widths

    @override
    def forward(self, x: Tensor) -> Tensor:
        x = self.input_block(x)
        inner_output = self.inner_blocks(x)
        return self.output_block(inner_output if self.is_coarsest else x + inner_output)


class Downsample(nn.Module):
    """A linear map from each pair of adjacent bins to one bin."""

    def __init__(self, input_width: int, output_width: int) -> None:
        super().__init__()
        self.projection = nn.Linear(2 * input_width, output_width)

    @override
    def forward(self, x: Tensor) -> Tensor:
        return self.projection(x.unflatten(1, (-1, 2)).flatten(2))


class Upsample(nn.Module):
    """A zero-initialised linear map from each bin to a pair of adjacent bins."""

    def __init__(self, input_width: int, output_width: int) -> None:
        super().__init__()
        self.projection = _make_zero_linear(input_width, 2 * output_width)

    @override
    def forward(self, x: Tensor) -> Tensor:
        return self.projection(x).unflatten(2, (2, -1)).flatten(1, 2)

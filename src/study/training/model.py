"""The network, which maps the features of a sample and its experts to bin masses and a band."""

from collections.abc import Sequence
from typing import override

import torch
from torch import Tensor, nn

from densitylab.network.estimate import BAND_LEVELS
from densitylab.network.experts import (
    EXPERT_FEATURE_COUNT,
    EXPERTS,
    LOG_MASS_COLUMN,
    PRESENT_COLUMN,
)
from densitylab.network.features import (
    FEATURE_COUNT,
    LOG_N_COLUMN,
    LOG_WIDTH_COLUMN,
    ODD_FEATURE_COUNT,
)
from densitylab.network.grid import INNER_BIN_COUNT
from study.training.layers import Downsample, UNet, Upsample

# The head's channels: the log density, a gate for each expert, and the band's increments.
_HEAD_WIDTHS = (1, len(EXPERTS), 2 * len(BAND_LEVELS))


class DensityNetwork(nn.Module):
    """A `UNet` whose output mixes its own estimate with those of the experts, bin by bin."""

    def __init__(self, widths: Sequence[int], depth: int) -> None:
        super().__init__()
        self.stem = Downsample(FEATURE_COUNT + len(EXPERTS) * EXPERT_FEATURE_COUNT, widths[0])
        self.body = UNet(widths, depth)
        self.head = Upsample(widths[0], sum(_HEAD_WIDTHS))

    @override
    def forward(self, features: Tensor, expert_features: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Predict each bin's mass, interval offsets and mixing weights, for a batch of samples."""
        x = self.body(self.stem(torch.cat([features, expert_features.flatten(2)], -1)))
        log_density, gates, log_increments = self.head(x).split(_HEAD_WIDTHS, -1)

        network_masses = torch.softmax(log_density + 2 * features[..., LOG_WIDTH_COLUMN, None], 1)
        expert_masses = torch.exp(4 * expert_features[..., LOG_MASS_COLUMN]) / INNER_BIN_COUNT
        component_masses = torch.cat([network_masses, expert_masses], -1)
        gates = gates - 1 - 1e4 * (1 - expert_features[..., PRESENT_COLUMN])
        mixing_weights = torch.softmax(torch.cat([torch.zeros_like(log_density), gates], -1), -1)
        masses = (mixing_weights * component_masses).sum(-1)
        masses = masses / masses.sum(1, keepdim=True)

        n = decode_sample_size(features)[:, None]
        offset_scale = torch.sqrt(masses.detach() + 1e-3 / n) * n**-0.4
        # Without the clamp, the loss would shrink an offset until it underflowed wherever the error
        # is always zero.
        increments = torch.exp(log_increments.unflatten(-1, (2, len(BAND_LEVELS))).clamp(-7, 8) - 1)
        return masses, offset_scale[..., None, None] * increments.cumsum(-1), mixing_weights


def decode_sample_size(features: Tensor) -> Tensor:
    """Recover the size of each sample in a batch from its `features`."""
    return torch.exp(2 * (features[:, 0, LOG_N_COLUMN] + 2.7))


def mirror_features(features: Tensor) -> Tensor:
    """Convert the `features` of a batch of samples to those of the negated samples."""
    odd_features = -features[..., :ODD_FEATURE_COUNT]
    return torch.cat([odd_features, features[..., ODD_FEATURE_COUNT:]], -1).flip(1)


class MirrorAveragedNetwork(nn.Module):
    """The mean of the predictions for one sample and for its mirror image, with no batch axis."""

    def __init__(self, network: DensityNetwork) -> None:
        super().__init__()
        self.network = network

    @override
    def forward(self, features: Tensor, expert_features: Tensor) -> tuple[Tensor, ...]:
        features, expert_features = features[None], expert_features[None]
        outputs = self.network(
            torch.cat([features, mirror_features(features)]),
            torch.cat([expert_features, expert_features.flip(1)]),
        )
        return tuple(0.5 * (output[0] + output[1].flip(0)) for output in outputs)

"""The training losses, which compare the predicted bin masses with the true ones.

`masses` and `true_masses` have the shape (batch, bin).
"""

import torch
from torch import Tensor

from densitylab.network.estimate import BAND_LEVELS
from densitylab.network.features import LOG_WIDTH_COLUMN
from densitylab.network.grid import INNER_BIN_COUNT
from study.training.model import decode_sample_size

# The exponent of the power mean of the errors. It lies between those of the arithmetic mean (1) and
# the geometric mean (0), so that densities with small errors also contribute.
_ERROR_EXPONENT = 0.6
# A bin whose log width is at most this is treated as having zero width.
_MIN_LOG_WIDTH = -25.0


def compute_fit_loss(masses: Tensor, true_masses: Tensor, features: Tensor) -> Tensor:
    """Combine the L1 error, the relative L2 error and the root of the Kullback-Leibler divergence.

    The divergence penalises errors in the tails.
    """
    inverse_widths = torch.exp(-2 * features[..., LOG_WIDTH_COLUMN].clamp(min=-4))
    l1 = (masses - true_masses).abs().sum(1)
    ise = ((masses - true_masses) ** 2 * inverse_widths).sum(1)
    relative_ise = ise / (true_masses**2 * inverse_widths).sum(1)
    divergence = (true_masses * torch.log((true_masses + 1e-12) / (masses + 1e-12))).sum(1)
    error = l1 + 0.6 * torch.log1p(torch.sqrt(relative_ise + 1e-9))
    error = error + 0.5 * torch.sqrt(divergence.clamp(min=0) + 1e-6)
    return ((error * decode_sample_size(features) ** 0.4) ** _ERROR_EXPONENT).mean()


def compute_log_density_loss(masses: Tensor, true_masses: Tensor, features: Tensor) -> Tensor:
    """Compute the absolute error of the log density, with narrow bins weighted like wide ones.

    `compute_fit_loss` is insensitive to a spike in a bin of negligible mass, but a plot shows it.
    """
    log_widths = 2 * features[..., LOG_WIDTH_COLUMN]
    pdf_values = masses.detach() * INNER_BIN_COUNT * torch.exp(-log_widths)
    weights = pdf_values.clamp(max=1) * (log_widths > _MIN_LOG_WIDTH)
    return (weights * torch.log((masses + 1e-20) / (true_masses + 1e-20)).abs()).mean()


def compute_band_loss(interval_offsets: Tensor, masses: Tensor, true_masses: Tensor) -> Tensor:
    """Compute the quantile loss of the band's limits, weighted mainly by the true bin masses.

    `interval_offsets` has the shape (batch, bin, side, level), in units of the root of a mass.
    """
    masses = masses.detach()
    error = true_masses.sqrt() - masses.sqrt()
    exceedance = torch.stack([-error, error], -1)[..., None] - interval_offsets
    tail_probability = (1 - torch.tensor(BAND_LEVELS)) / 2
    quantile_loss = torch.maximum(
        (1 - tail_probability) * exceedance, -tail_probability * exceedance
    )
    # The divisors depend only on the sample, so they do not change the optimal quantile.
    loss = quantile_loss / interval_offsets.detach() / tail_probability.sqrt()
    # Without the cap, the true masses would bias the upper limit towards rare, tall spikes.
    weights = torch.minimum(true_masses, 2 * masses) + 0.1 * masses + 0.03 / masses.shape[1]
    return (loss.mean((2, 3)) * weights).sum(1).mean()

"""The training loop. It runs on one core, and resumes from its last completed round."""

import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import torch
from torch import Tensor

from study.engine.summaries import write_csv
from study.training.dataset import draw_examples
from study.training.losses import compute_band_loss, compute_fit_loss, compute_log_density_loss
from study.training.model import DensityNetwork, mirror_features
from study.training.muon import Muon

_BAND_LOSS_WEIGHT, _LOG_DENSITY_LOSS_WEIGHT = 0.15, 0.7
# The fraction of all steps over which the learning rate increases. It then decays linearly to zero.
_WARM_UP_FRACTION = 0.01
# The maximum fraction of a round's steps that may be skipped for a non-finite gradient.
_MAX_SKIPPED_FRACTION = 0.05


def train_network(
    state_path: Path,
    history_path: Path,
    checkpoint_path: Path,
    seed: int,
    *,
    rounds: int,
    round_size: int,
    batch: int,
    learning_rate: float,
    widths: Sequence[int],
    depth: int,
    compiled: bool,
) -> None:
    """Train the network. Each round draws new examples, and uses them as drawn and then mirrored.

    The keyword parameters are the section ``training`` of config.yaml.

    Parameters
    ----------
    state_path
        The output file for the network's state dict.
    history_path
        The output CSV file for the loss and CPU time of each round.
    checkpoint_path
        The file that is written after each round. If it exists, training resumes from it.
    seed
        The seed of the initial weights and of the examples.
    rounds, round_size, batch
        The number of rounds, and the number of examples in a round and in a batch.
    learning_rate
        The scale of the learning rate schedule, and approximately its maximum.
    widths, depth
        The architecture; see `study.training.layers.UNet`.
    compiled
        Whether to use ``torch.compile``, which needs a C++ compiler.
    """
    torch.set_num_threads(1)
    # Denormal softmax outputs would slow down every product that they enter.
    torch.set_flush_denormal(True)
    torch.manual_seed(seed)
    network = DensityNetwork(widths, depth)
    optimisers = _make_optimisers(network)
    stateful_objects = [network, *optimisers]
    history = _load_checkpoint(checkpoint_path, stateful_objects)

    def compute_losses(
        features: Tensor, expert_features: Tensor, true_masses: Tensor
    ) -> tuple[Tensor, Tensor]:
        masses, interval_offsets, _ = network(features, expert_features)
        fit_loss = compute_fit_loss(masses, true_masses, features)
        band_loss = compute_band_loss(interval_offsets, masses, true_masses)
        log_density_loss = compute_log_density_loss(masses, true_masses, features)
        total_loss = fit_loss + _BAND_LOSS_WEIGHT * band_loss
        return fit_loss, total_loss + _LOG_DENSITY_LOSS_WEIGHT * log_density_loss

    evaluate_batch = torch.compile(compute_losses) if compiled else compute_losses
    for round_index in range(len(history), rounds):
        start_time = time.process_time()
        batches = _draw_batches(seed, round_index, round_size, batch)
        fit_losses, skipped_count = [], 0
        for step, tensors in enumerate(batches):
            progress = (round_index + (step + 0.5) / len(batches)) / rounds
            fit_loss, total_loss = evaluate_batch(*tensors)
            total_loss.backward()
            step_learning_rate = learning_rate * min(progress / _WARM_UP_FRACTION, 1 - progress)
            skipped_count += not _update_parameters(network, optimisers, step_learning_rate)
            fit_losses.append(fit_loss.item())
        if skipped_count > _MAX_SKIPPED_FRACTION * len(batches):
            raise ArithmeticError(
                f"{skipped_count} of {len(batches)} gradients in round {round_index + 1} were not "
                f"finite, with learning_rate={learning_rate}; "
                f"at most {_MAX_SKIPPED_FRACTION:.0%} may be skipped"
            )
        # Only the first half of the batches is unseen data, since the second half mirrors it.
        loss = float(np.mean(fit_losses[: len(fit_losses) // 2]))
        sample_count, cpu_seconds = (round_index + 1) * round_size, time.process_time() - start_time
        history.append({"samples": sample_count, "loss": loss, "cpu_seconds": cpu_seconds})
        _save_checkpoint(checkpoint_path, stateful_objects, history)
        message = f"round {round_index + 1} of {rounds}: loss {loss:.4f} on unseen samples"
        print(message, file=sys.stderr)
    torch.save(network.state_dict(), state_path)
    write_csv(pd.DataFrame(history), history_path)


def _load_checkpoint(path: Path, stateful_objects: Sequence[Any]) -> list[dict[str, float]]:
    """Restore `stateful_objects` from `path` if it exists, and return the history of its rounds."""
    if not path.exists():
        return []
    state_dicts, history = torch.load(path)
    for stateful_object, state_dict in zip(stateful_objects, state_dicts, strict=True):
        stateful_object.load_state_dict(state_dict)
    return history


def _save_checkpoint(
    path: Path, stateful_objects: Sequence[Any], history: list[dict[str, float]]
) -> None:
    """Write the state dicts of `stateful_objects` and the `history` to `path`, atomically."""
    path.parent.mkdir(parents=True, exist_ok=True)
    temporary_path = path.with_suffix(".partial")
    state_dicts = [stateful_object.state_dict() for stateful_object in stateful_objects]
    torch.save((state_dicts, history), temporary_path)
    temporary_path.replace(path)


def _draw_batches(
    seed: int, round_index: int, round_size: int, batch_size: int
) -> list[tuple[Tensor, ...]]:
    """Draw the batches of one round, followed by their mirror images."""
    rng = np.random.default_rng([seed, round_index])
    examples = draw_examples(round_size - round_size % batch_size, rng)
    split_arrays = (torch.from_numpy(array).split(batch_size) for array in examples)
    batches = list(zip(*split_arrays, strict=True))
    mirrored_batches = [
        (mirror_features(features), expert_features.flip(1), true_masses.flip(1))
        for features, expert_features, true_masses in batches
    ]
    return [*batches, *mirrored_batches]


def _make_optimisers(network: DensityNetwork) -> list[torch.optim.Optimizer]:
    """Make Muon for the weight matrices of the network's body, and Adam for other parameters."""
    matrices = [parameter for parameter in network.body.parameters() if parameter.ndim == 2]
    other_parameters = [
        parameter
        for parameter in network.parameters()
        if all(parameter is not matrix for matrix in matrices)
    ]
    return [
        Muon(matrices, weight_decay=0.03),
        torch.optim.Adam(other_parameters, betas=(0.9, 0.98)),
    ]


def _update_parameters(
    network: DensityNetwork, optimisers: Sequence[torch.optim.Optimizer], learning_rate: float
) -> bool:
    """Take one optimisation step if the gradient is finite, and return whether it was."""
    is_finite = bool(torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0).isfinite())
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = learning_rate
        if is_finite:
            optimiser.step()
        optimiser.zero_grad()
    return is_finite

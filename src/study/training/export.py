"""Export of the trained network to ONNX, so that the library needs no PyTorch."""

from collections.abc import Sequence
from pathlib import Path

import onnx
import torch

from densitylab.network.experts import EXPERT_FEATURE_COUNT, EXPERTS
from densitylab.network.features import FEATURE_COUNT
from densitylab.network.grid import BIN_COUNT
from study.training.model import DensityNetwork, MirrorAveragedNetwork

# These names are part of the file format that densitylab.network.trained reads. They stand for
# features and expert_features, and for masses, interval_offsets and mixing_weights.
_INPUT_NAMES = ("features", "advice")
_OUTPUT_NAMES = ("masses", "reaches", "shares")


def export_network(state_path: Path, model_path: Path, widths: Sequence[int], depth: int) -> None:
    """Convert the state dict in `state_path` to an ONNX model in `model_path`.

    `widths` and `depth` must have the values that they had in training.
    """
    network = DensityNetwork(widths, depth)
    network.load_state_dict(torch.load(state_path))
    example_inputs = (
        torch.zeros(BIN_COUNT, FEATURE_COUNT),
        torch.zeros(BIN_COUNT, len(EXPERTS), EXPERT_FEATURE_COUNT),
    )
    program = torch.onnx.export(
        MirrorAveragedNetwork(network).eval(),
        example_inputs,
        input_names=_INPUT_NAMES,
        output_names=_OUTPUT_NAMES,
        opset_version=20,
        verbose=False,
    )
    assert program is not None
    model_proto = program.model_proto
    graph = model_proto.graph
    # The exporter records the source file and line of every node, which differ between machines.
    for element in (graph, *graph.node, *graph.input, *graph.output, *graph.initializer):
        del element.metadata_props[:]
    del graph.value_info[:]
    onnx.save(model_proto, model_path)

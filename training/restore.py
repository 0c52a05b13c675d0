"""Reads a trained folder's model.onnx back into a network, so that training can go on from it."""

import re
from pathlib import Path

import numpy as np
import onnx
import torch
from onnx import numpy_helper
from torch import Tensor, nn

from network import Network, Reader

# The export drops the names of these layers' weights, but their nodes keep them.
UNNAMED = ["reader.from_word", "from_reader", "head"]
# ONNX orders an LSTM's gates as input, output, forget, cell, and torch as input, forget, cell, output.
GATES = [0, 2, 3, 1]


def restore(folder: Path, base: str, widths: list[int]) -> Network:
    weights = weights_in(onnx.load(folder / "model.onnx").graph)
    words = weights.pop("words.weight")
    layers = {found[1] for name in weights if (found := re.match(r"reader\.layers\.(\d+)", name))}
    network = Network(Reader(base, len(layers), [[0]] * len(words)), words, widths)
    nn.init.eye_(network.from_known.weight)
    nn.init.zeros_(network.from_known.bias)
    kept = {name: weight for name, weight in network.state_dict().items() if name.startswith(("from_known", "learnt"))}
    network.load_state_dict(kept | weights)
    return network


def weights_in(graph: onnx.GraphProto) -> dict[str, Tensor]:
    """In 32 bits, under the names and in the shapes that the network gives them."""
    stored = {each.name: torch.from_numpy(numpy_helper.to_array(each).astype(np.float32)) for each in graph.initializer}

    def unquantised(name: str) -> Tensor:
        stem = name.removesuffix("_quantized")
        return stored[name] if stem == name else (stored[name] - stored[f"{stem}_zero_point"]) * stored[f"{stem}_scale"]

    weights = {}
    for name in stored:
        if found := re.fullmatch(r"(?:network\.)?([\w.]+\.(?:weight|bias))(_Transposed)?(?:_quantized)?", name):
            weights[found[1]] = unquantised(name).T if found[2] else unquantised(name)
    # Equal tensors are stored once, and copied by a node.
    for node in graph.node:
        if node.op_type == "Identity" and node.input[0] in stored:
            stored[node.output[0]] = weights[node.output[0].removeprefix("network.")] = stored[node.input[0]]
    for node in graph.node:
        layer = ".".join(node.name.split("/")[1:-1])
        if node.op_type == "MatMulInteger" and layer in UNNAMED:
            weights[f"{layer}.weight"] = unquantised(node.input[1]).T
        if node.op_type == "LSTM":
            weights |= lstm_weights(layer, *(stored[name] for name in node.input[1:4]))
    return weights


def lstm_weights(layer: str, inputs: Tensor, hidden: Tensor, biases: Tensor) -> dict[str, Tensor]:
    parts = zip(["weight_ih", "weight_hh", "bias_ih", "bias_hh"], [inputs, hidden, *biases.chunk(2, 1)], strict=True)
    return {
        f"{layer}.{name}_l0{direction}": weight.unflatten(0, (4, -1))[GATES].flatten(0, 1)
        for name, both in parts
        for direction, weight in zip(["", "_reverse"], both, strict=True)
    }

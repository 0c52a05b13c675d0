"""A BERT encoder with a stage for each token, and its export to ONNX."""

import os
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from transformers import AutoModel

from encoding import STAGES


class Network(nn.Module):
    def __init__(self, base: str, layers: int, spellings: list[list[int]], company: NDArray[np.float32]) -> None:
        super().__init__()
        self.encoder = AutoModel.from_pretrained(
            base, num_hidden_layers=layers, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        table = self.encoder.get_input_embeddings().weight.detach()
        self.encoder.set_input_embeddings(nn.Identity())
        spelt = torch.stack([table[tokens].sum(0) / len(tokens) ** 0.5 for tokens in spellings])
        self.tokens = nn.Embedding.from_pretrained(spelt, freeze=False, sparse=True)
        self.company = torch.from_numpy(company)
        self.from_company = nn.Linear(company.shape[1], table.shape[1], bias=False)
        nn.init.normal_(self.from_company.weight, std=0.02)
        self.head = nn.Linear(table.shape[1], len(STAGES))

    def forward(self, tokens: Tensor, mask: Tensor) -> Tensor:
        embedded = self.tokens(tokens) + self.from_company(self.company.to(tokens.device)[tokens])
        logits: Tensor = self.head(self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state)
        return logits


class Exported(nn.Module):
    """The same for one window, with the two tables of tokens summed into one."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        table = network.tokens.weight + network.from_company(network.company)
        self.tokens = nn.Embedding.from_pretrained(table.detach())
        self.embeddings = network.encoder.embeddings
        self.layers = network.encoder.encoder.layer
        self.head = network.head

    def forward(self, tokens: Tensor) -> Tensor:
        state = self.embeddings(inputs_embeds=self.tokens(tokens))
        for layer in self.layers:
            state = layer(state)
        logits: Tensor = self.head(state)
        return logits


def export(network: Network, work: Path, target: Path) -> None:
    # The runtime reads this as it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import QuantType, quantize_dynamic

    full = work / "full.onnx"
    torch.onnx.export(
        Exported(network.cpu()).eval(),
        (torch.zeros((1, 16), dtype=torch.int64),),
        full,
        input_names=["tokens"],
        output_names=["logits"],
        dynamic_axes={"tokens": {1: "length"}, "logits": {1: "length"}},
        opset_version=20,
        dynamo=False,
    )
    # Seven bits of range, since eight overflow on processors without VNNI.
    quantize_dynamic(full, target, weight_type=QuantType.QInt8, per_channel=True, reduce_range=True)

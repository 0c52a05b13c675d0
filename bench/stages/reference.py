"""Writes an encoder of CodeBERT's size as ONNX, in 32 and in 8 bits, for speed.mjs.

CodeBERT has RoBERTa's architecture and tokenizer, and speed does not depend on the weights' values.
Usage: python bench/stages/reference.py FOLDER
"""

import os
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import torch
from onnxruntime.quantization import quantize_dynamic
from transformers import AutoConfig, AutoModel, AutoTokenizer

BASE = "FacebookAI/roberta-base"


class Reference(torch.nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.model = AutoModel.from_config(AutoConfig.from_pretrained(BASE))

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        state = self.model.embeddings(input_ids=tokens)
        for layer in self.model.encoder.layer:
            state = layer(state)
        pooled: torch.Tensor = self.model.pooler(state)
        return pooled


folder = Path(sys.argv[1])
AutoTokenizer.from_pretrained(BASE).save_pretrained(folder)
torch.onnx.export(
    Reference().eval(),
    (torch.zeros((1, 16), dtype=torch.int64),),
    folder / "32.onnx",
    input_names=["tokens"],
    dynamic_axes={"tokens": {1: "length"}},
    opset_version=20,
    dynamo=False,
)
quantize_dynamic(folder / "32.onnx", folder / "8.onnx", per_channel=True, reduce_range=True)

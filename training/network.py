"""The segmenter's network, and its export to ONNX.

A pretrained encoder reads each piece, a bag of its words is added, and an LSTM runs over the pieces in both directions.
"""

import os
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from encoding import STAGES

BASE = "sentence-transformers/all-MiniLM-L6-v2"
WORD_SIZE = 128
PIECE_SIZE = 256
DROPOUT = 0.25
# For a whole batch, a token may lose what it has learnt for itself, as a token that no labelled line holds has.
FORGETTING = 0.2


class Reader(nn.Module):
    """The first layers of a BERT encoder. Only attention sees the padding, which is most of each row."""

    def __init__(self, base: str, layers: int, spellings: list[list[int]]) -> None:
        super().__init__()
        bert = AutoModel.from_pretrained(base, num_hidden_layers=layers, add_pooling_layer=False)
        table = bert.embeddings.word_embeddings.weight.detach()
        spelt = torch.stack([table[tokens].sum(0) / len(tokens) ** 0.5 for tokens in spellings])
        self.tokens = nn.Embedding.from_pretrained(spelt)
        positions = bert.embeddings.position_embeddings.weight[1:65] + bert.embeddings.token_type_embeddings.weight[0]
        self.positions = nn.Embedding.from_pretrained(positions.detach())
        self.norm, self.layers, self.heads = (
            bert.embeddings.LayerNorm,
            bert.encoder.layer,
            bert.config.num_attention_heads,
        )
        self.from_word = nn.Linear(WORD_SIZE, spelt.shape[1], bias=False)
        nn.init.normal_(self.from_word.weight, std=0.003)

    def forward(self, tokens: Tensor, words: Tensor) -> Tensor:
        pieces, width = tokens.shape
        real = tokens > 0
        taken = real.flatten().nonzero()[:, 0]
        places = (real.flatten().long().cumsum(0) - 1).clamp(min=0)

        def packed(rows: Tensor) -> Tensor:
            return rows.flatten(0, 1).index_select(0, taken)

        def padded(flat: Tensor) -> Tensor:
            return flat.index_select(0, places).reshape(pieces, width, -1)

        learnt = self.from_word(packed(words))
        state = self.norm(self.tokens(packed(tokens)) + self.positions(taken % width) + learnt)
        mask = (real.float() - 1)[:, None, None] * 1e4
        for layer in self.layers:
            own = layer.attention.self
            query, key, value = (
                padded(part(state)).reshape(pieces, width, self.heads, -1).transpose(1, 2)
                for part in (own.query, own.key, own.value)
            )
            attended = functional.scaled_dot_product_attention(query, key, value, mask)
            state = layer.attention.output(packed(attended.transpose(1, 2)).flatten(1), state)
            state = layer.output(layer.intermediate(state), state)
        mean: Tensor = (padded(state) * real[..., None]).sum(1) / real.sum(1, keepdim=True).clamp(min=1)
        return mean


def known_vectors(reader: Reader, company: NDArray[np.float32]) -> Tensor:
    """What is known of each token before training: its meaning in English, and the company that it keeps in code."""
    spelt = reader.tokens.weight
    return torch.cat([10 * functional.normalize(spelt - spelt.mean(0)), 6 * torch.from_numpy(company)], 1)


class Network(nn.Module):
    def __init__(self, reader: Reader, known: Tensor, widths: list[int]) -> None:
        super().__init__()
        self.reader, self.known, self.widths = reader, known, widths
        spelt = reader.tokens.weight
        self.from_known = nn.Linear(self.known.shape[1], WORD_SIZE)
        self.learnt = nn.Embedding.from_pretrained(torch.zeros(len(spelt), WORD_SIZE), freeze=False, sparse=True)
        self.from_bags = nn.Linear((len(widths) + 1) * WORD_SIZE, PIECE_SIZE)
        self.from_reader = nn.Linear(spelt.shape[1], PIECE_SIZE, bias=False)
        nn.init.zeros_(self.from_reader.weight)
        self.norm = nn.LayerNorm(PIECE_SIZE)
        self.sequence = nn.ModuleList(
            nn.LSTM(PIECE_SIZE, PIECE_SIZE // 2, batch_first=True, bidirectional=True) for _ in range(2)
        )
        self.head = nn.Linear(PIECE_SIZE, len(STAGES))

    def word_vectors(self, tokens: Tensor) -> Tensor:
        kept = torch.rand(len(tokens), 1, device=tokens.device) > FORGETTING if self.training else 1 - FORGETTING
        known = self.known[tokens.cpu()].to(tokens.device)
        vectors: Tensor = (self.from_known(known) + self.learnt(tokens) * kept) * (tokens > 0)[:, None]
        return vectors

    def words_of(self, tokens: Tensor) -> Tensor:
        distinct, places = tokens.unique(return_inverse=True)
        return functional.embedding(places, self.word_vectors(distinct), padding_idx=0)

    def read(self, tokens: Tensor, words: Tensor) -> Tensor:
        read: Tensor = self.reader(tokens[:, : self.widths[0]], words[:, : self.widths[0]])
        return read

    def piece_vectors(self, tokens: Tensor, words: Tensor, read: Tensor | None) -> Tensor:
        parts, counts = words.split(self.widths, 1), (tokens > 0).split(self.widths, 1)
        bags = [part.sum(1) / count.sum(1, keepdim=True).clamp(min=1).sqrt() for part, count in zip(parts, counts)]
        state = self.from_bags(torch.cat([*bags, parts[0].max(1).values], 1))
        if read is not None:
            state = state + self.from_reader(read)
        return functional.dropout(functional.gelu(self.norm(state)), DROPOUT, self.training)

    def logits(self, state: Tensor) -> Tensor:
        for layer in self.sequence:
            state = state + functional.dropout(layer(state)[0], DROPOUT, self.training)
        logits: Tensor = self.head(state)
        return logits

    def forward(self, files: list[Tensor], reading: bool, read: Tensor | None = None) -> Tensor:
        """The logits of every piece of some files.

        Without `reading`, the encoder is not run, which is ten times as fast. `read` can then stand for its output.
        """
        tokens, sizes = torch.cat(files), [len(file) for file in files]
        words = self.words_of(tokens)
        pieces = self.piece_vectors(tokens, words, self.read(tokens, words) if reading else read).split(sizes)
        logits = self.logits(nn.utils.rnn.pad_sequence(list(pieces), batch_first=True))
        return torch.cat([rows[:size] for rows, size in zip(logits, sizes, strict=True)])


class Exported(nn.Module):
    """For one window, with the word vectors worked out ahead."""

    def __init__(self, network: Network) -> None:
        super().__init__()
        self.network = network
        self.words = nn.Embedding.from_pretrained(network.word_vectors(torch.arange(len(network.known))).detach())

    def forward(self, tokens: Tensor) -> Tensor:
        words = self.words(tokens) * (tokens > 0)[..., None]
        pieces = self.network.piece_vectors(tokens, words, self.network.read(tokens, words))
        return self.network.logits(pieces[None])[0].softmax(1)


def export(network: Network, work: Path, target: Path) -> None:
    # The runtime reads this as it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime.quantization import quantize_dynamic

    full = work / "full.onnx"
    torch.onnx.export(
        Exported(network.cpu().eval()).eval(),
        (torch.ones((3, sum(network.widths)), dtype=torch.int64),),
        full,
        input_names=["tokens"],
        output_names=["chances"],
        dynamic_axes={"tokens": {0: "pieces"}, "chances": {0: "pieces"}},
        opset_version=20,
        dynamo=False,
    )
    # Seven bits of range, since eight overflow on processors without VNNI.
    quantize_dynamic(full, target, ["MatMul", "Gather"], per_channel=True, reduce_range=True)

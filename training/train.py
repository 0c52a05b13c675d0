"""Fine-tunes the segmenter and writes the folder that codegloss loads. An interrupted run goes on where it stopped."""

import argparse
import random
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence
from transformers import AutoTokenizer

from data import LABELS, File, digest_of, read_files
from encoding import STAGES, Encoding, fitting
from network import Network, export
from vocabulary import company_vectors, fit_encoding

BATCH = 4
ENCODER_RATE = 2e-4
# What starts from nothing, or is seldom seen, has further to go.
FRESH_RATE = 1e-3
WORD_DROPOUT = 0.06
UNLABELLED = -100


@dataclass
class Window:
    pieces: list[list[int]]
    stages: list[int]
    lines: list[int]


def windows_of(file: File, encoding: Encoding, chance: random.Random | None) -> list[Window]:
    """With `chance`, cut at other places and with other words left out in each epoch. Without, as the product cuts."""
    span = file.labelled_range()
    first, last = max(span.start - 2, 0), span.stop + 2
    pieces = [
        encoding.piece([w for at, w in enumerate(words) if at < 2 or not chance or chance.random() > WORD_DROPOUT])
        for words in file.words[first:last]
    ]
    stages = [STAGES.index(stage) if stage else UNLABELLED for stage in file.stages[first:last]]
    lines = file.lines[first:last]
    sizes = [len(piece) for piece in pieces]
    if not chance:
        return [
            Window(pieces[a:d], [UNLABELLED] * (b - a) + stages[b:c] + [UNLABELLED] * (d - c), lines[a:d])
            for a, b, c, d in encoding.windows(sizes)
        ]
    most = encoding.manifest.coreTokens + 2 * encoding.manifest.contextTokens
    windows, start = [], 0
    while start < len(pieces):
        end = start + max(fitting(sizes[start:], most if start else chance.randint(most // 3, most)), 1)
        windows.append(Window(pieces[start:end], stages[start:end], lines[start:end]))
        start = end
    return [window for window in windows if max(window.stages) >= 0]


def batches_of(windows: list[Window]) -> list[list[Window]]:
    """Windows of like length go together, which spares padding."""
    ordered = sorted(windows, key=lambda window: sum(map(len, window.pieces)) // 16)
    return [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]


def run(network: Network, batch: list[Window]) -> tuple[Tensor, Tensor, Tensor]:
    """The logits, the stage and the number of lines of each labelled piece."""
    device = network.head.weight.device
    rows = [torch.tensor([token for piece in window.pieces for token in piece]) for window in batch]
    mask = pad_sequence([torch.ones_like(row) for row in rows], batch_first=True).to(device)
    logits = network(pad_sequence(rows, batch_first=True).to(device), mask)[mask.bool()]
    sizes = torch.tensor([len(piece) for window in batch for piece in window.pieces], device=device)
    pooled = torch.segment_reduce(logits, "mean", lengths=sizes)
    stages = torch.tensor([stage for window in batch for stage in window.stages], device=device)
    lines = torch.tensor([count for window in batch for count in window.lines], device=device)
    labelled = stages != UNLABELLED
    return pooled[labelled], stages[labelled], lines[labelled]


@torch.no_grad()
def accuracy(network: Network, files: list[File], encoding: Encoding) -> float:
    network.eval()
    right = total = 0
    for batch in batches_of([window for file in files for window in windows_of(file, encoding, None)]):
        logits, stages, lines = run(network, batch)
        right += int(lines[logits.argmax(1) == stages].sum())
        total += int(lines.sum())
    return right / total


def fit(network: Network, files: list[File], encoding: Encoding, epochs: int, checkpoint: Path) -> None:
    fresh = [*network.head.parameters(), *network.from_company.parameters()]
    groups = [{"params": list(network.encoder.parameters())}, {"params": fresh}]
    optimisers = [torch.optim.AdamW(groups, fused=True), torch.optim.SparseAdam(network.tokens.parameters())]
    rates = [ENCODER_RATE, FRESH_RATE, FRESH_RATE]
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip([network, *optimisers], states, strict=True):
            part.load_state_dict(state)

    for epoch in range(done, epochs):
        began, chance = time.monotonic(), random.Random(epoch)
        torch.manual_seed(epoch)
        windows = [window for file in files if file.split == "train" for window in windows_of(file, encoding, chance)]
        chance.shuffle(windows)
        batches = batches_of(windows)
        chance.shuffle(batches)
        network.train()
        for step, batch in enumerate(batches):
            progress = (epoch + (step + 1) / len(batches)) / epochs
            for group, rate in zip([g for each in optimisers for g in each.param_groups], rates, strict=True):
                group["lr"] = rate * min(progress / 0.04, 1.001 - progress)
            logits, stages, lines = run(network, batch)
            losses = torch.nn.functional.cross_entropy(logits, stages, reduction="none", label_smoothing=0.03)
            # Lines are what is scored, but a statement of fifty lines is still one example.
            (losses * lines.sqrt()).sum().div(20 * BATCH).backward()
            torch.nn.utils.clip_grad_norm_([*network.encoder.parameters(), *fresh], 1.0)
            for optimiser in optimisers:
                optimiser.step()
                optimiser.zero_grad()
            if step % 200 == 10:
                print(f"Epoch {epoch + 1}: step {step} of {len(batches)}, {time.monotonic() - began:.0f} s", flush=True)
        partial = checkpoint.with_suffix(".partial")
        torch.save([epoch + 1, network.state_dict(), *(each.state_dict() for each in optimisers)], partial)
        partial.replace(checkpoint)
        held = [file for file in files if file.split == "validation"]
        for language in sorted({file.language for file in held}):
            share = accuracy(network, [file for file in held if file.language == language], encoding)
            print(f"Epoch {epoch + 1}: {share:.1%} of the {language} validation lines", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", type=Path, default=LABELS, help="label files (default: the shipped ones)")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write")
    parser.add_argument("--clones", type=Path, default=Path("."), help="holds the repositories that the labels name")
    parser.add_argument("--work", type=Path, default=Path("training-work"), help="for the data and the checkpoints")
    parser.add_argument("--base", default="sentence-transformers/all-MiniLM-L6-v2", help="a BERT encoder")
    parser.add_argument("--layers", type=int, default=4, help="how many of its layers to keep")
    parser.add_argument("--epochs", type=int, default=3)
    options = parser.parse_args()

    files = [file for file in read_files(options.labels, options.clones, options.work) if file.split != "test"]
    seen = [file for file in files if file.split != "validation"]
    if not any(file.labelled_range() for file in seen):
        parser.error("the label files hold no line to train on")
    torch.manual_seed(0)
    encoding, spellings = fit_encoding(seen, AutoTokenizer.from_pretrained(options.base).backend_tokenizer)
    network = Network(options.base, options.layers, spellings, company_vectors(seen, encoding, len(spellings)))
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    run_id = digest_of(options.labels, options.base, options.layers, options.epochs)
    fit(network, files, encoding, options.epochs, options.work / f"checkpoint-{run_id}.pt")

    options.out.mkdir(parents=True, exist_ok=True)
    export(network, options.work, options.out / "model.onnx")
    encoding.save(options.out)
    print(f"Wrote {options.out}")


if __name__ == "__main__":
    main()

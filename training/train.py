"""Fine-tunes the segmenter and writes the folder that codegloss loads. An interrupted run goes on where it stopped."""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoTokenizer

from data import LABELS, File, digest_of, read_files
from encoding import STAGES, Encoding
from network import Network, Reader, export
from vocabulary import company_vectors, fit_encoding

# In excerpts.
BATCH = 8
# Of the network's new layers, of the pretrained ones, and of the tokens' own vectors.
RATES = [2.5e-3, 2e-4, 1e-2]
TOKEN_DROPOUT = 0.12
UNLABELLED = -100


@dataclass
class Excerpt:
    file: File
    tokens: Tensor
    stages: Tensor
    lines: Tensor


def excerpts_of(file: File, encoding: Encoding) -> list[Excerpt]:
    """The labelled part of a file and a little on either side, in windows."""
    span, window = file.labelled_range(), encoding.manifest.window
    cuts = [slice(max(start - 8, 0), min(start + window, span.stop) + 8) for start in span[::window]]
    return [
        Excerpt(
            file,
            torch.tensor([encoding.row(piece) for piece in file.words[cut]]),
            torch.tensor([STAGES.index(stage) if stage else UNLABELLED for stage in file.stages[cut]]),
            torch.tensor(file.lines[cut]),
        )
        for cut in cuts
    ]


def batches_of(excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    """In a random order. Excerpts of like length go together, which spares padding."""
    ordered = sorted(excerpts, key=lambda excerpt: len(excerpt.tokens) + 10 * float(torch.rand(1)))
    batches = [ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)]
    return [batches[index] for index in torch.randperm(len(batches))]


def loss_of(network: Network, batch: list[Excerpt], reading: bool) -> Tensor:
    device = network.head.weight.device
    tokens = [(each.tokens * (torch.rand(each.tokens.shape) > TOKEN_DROPOUT)).to(device) for each in batch]
    stages = torch.cat([each.stages for each in batch]).to(device)
    losses = functional.cross_entropy(network(tokens, reading), stages, reduction="none", label_smoothing=0.02)
    # Lines are what is scored, but a statement of fifty lines is still one example.
    weights = torch.cat([each.lines for each in batch]).sqrt().to(device)
    loss: Tensor = (losses * weights).sum() / (75 * BATCH)
    return loss


@torch.no_grad()
def accuracy(network: Network, excerpts: list[Excerpt], reading: bool) -> float:
    right = total = 0
    for each in excerpts:
        found = network([each.tokens.to(network.head.weight.device)], reading).argmax(1).cpu()
        right += int(each.lines[found == each.stages].sum())
        total += int(each.lines[each.stages != UNLABELLED].sum())
    return right / total


def fit(network: Network, excerpts: list[Excerpt], epochs: int, encoder_epochs: int, checkpoint: Path) -> None:
    pretrained = [weight for weight in network.reader.parameters() if weight.requires_grad]
    fresh = [weight for name, weight in network.named_parameters() if not name.startswith(("reader", "learnt"))]
    dense = torch.optim.AdamW([{"params": fresh}, {"params": pretrained}], weight_decay=0.05, fused=True)
    sparse = torch.optim.SparseAdam(network.learnt.parameters())
    done = 0
    if checkpoint.exists():
        done, *states = torch.load(checkpoint)
        for part, state in zip([network, dense, sparse], states, strict=True):
            part.load_state_dict(state)

    for epoch in range(done, epochs):
        began, reading = time.monotonic(), epoch >= epochs - encoder_epochs
        torch.manual_seed(epoch)
        batches = batches_of([each for each in excerpts if each.file.split == "train"])
        network.train()
        for step, batch in enumerate(batches):
            left = epochs - epoch - step / len(batches)
            share = min((epochs - left + 0.01) / (0.05 * epochs), left / epochs)
            shares = [share, min(left / max(encoder_epochs, 1), 1), share]
            for group, rate, part in zip(dense.param_groups + sparse.param_groups, RATES, shares, strict=True):
                group["lr"] = rate * part
            loss_of(network, batch, reading).backward()
            torch.nn.utils.clip_grad_norm_(fresh + pretrained, 1.0)
            for optimiser in (dense, sparse):
                optimiser.step()
                optimiser.zero_grad()
        partial = checkpoint.with_suffix(".partial")
        torch.save([epoch + 1, network.state_dict(), dense.state_dict(), sparse.state_dict()], partial)
        partial.replace(checkpoint)

        network.eval()
        held = [each for each in excerpts if each.file.split == "validation"]
        scores = [
            f", {language} {accuracy(network, [each for each in held if each.file.language == language], reading):.1%}"
            for language in sorted({each.file.language for each in held})
        ]
        print(f"Epoch {epoch + 1} of {epochs}: {time.monotonic() - began:.0f} s{''.join(scores)}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("labels", nargs="*", type=Path, default=LABELS, help="label files (default: the shipped ones)")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write")
    parser.add_argument("--clones", type=Path, default=Path("."), help="holds the repositories that the labels name")
    parser.add_argument("--work", type=Path, default=Path("training-work"), help="for the data and the checkpoints")
    parser.add_argument("--base", default="sentence-transformers/all-MiniLM-L6-v2", help="a BERT encoder")
    parser.add_argument("--layers", type=int, default=2, help="how many of its layers to keep")
    parser.add_argument("--epochs", type=int, default=9)
    parser.add_argument("--encoder-epochs", type=int, default=1, help="how many of them, the last, run the encoder")
    options = parser.parse_args()

    files = [file for file in read_files(options.labels, options.clones, options.work) if file.split != "test"]
    seen = [file for file in files if file.split != "validation"]
    if not any(file.labelled_range() for file in seen):
        parser.error("the label files hold no line to train on")
    torch.manual_seed(0)
    encoding, spellings = fit_encoding(seen, AutoTokenizer.from_pretrained(options.base).backend_tokenizer)
    reader = Reader(options.base, options.layers, spellings)
    network = Network(reader, company_vectors(seen, encoding, len(spellings)), encoding.manifest.widths)
    network.to("cuda" if torch.cuda.is_available() else "cpu")
    run_id = digest_of(options.labels, options.base, options.layers, options.epochs, options.encoder_epochs)
    excerpts = [excerpt for file in files for excerpt in excerpts_of(file, encoding)]
    fit(network, excerpts, options.epochs, options.encoder_epochs, options.work / f"checkpoint-{run_id}.pt")

    options.out.mkdir(parents=True, exist_ok=True)
    export(network, options.work, options.out / "model.onnx")
    encoding.save(options.out)
    print(f"Wrote {options.out}")


if __name__ == "__main__":
    main()

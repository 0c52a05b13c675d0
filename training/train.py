"""Fine-tunes the segmenter and writes the folder that codegloss loads. An interrupted run goes on where it stopped."""

import argparse
import time
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional
from transformers import AutoTokenizer

from data import LABELS, digest_of, files_in, read_files
from encoding import Encoding
from excerpts import BATCH, UNLABELLED, Excerpt, batches_of, cell_batches_of, cells_of, ends_of, excerpts_of, shuffled
from network import BASE, Network, Reader, export, known_vectors
from restore import restore
from vocabulary import company_vectors, fit_encoding

# Of the network's new layers, of the pretrained ones, and of the tokens' own vectors.
RATES = [2.5e-3, 2e-4, 1e-2]
# Of the encoder's output, where that is worked out once. Hiding tokens cannot reach it then.
READ_DROPOUT = 0.5
# Snippets are few beside the files, so each counts for so many lines in an epoch, shared among its repeats.
SNIPPET_WEIGHT = 96
# Under 1, the starting model's probabilities are made surer before they are learnt.
TEMPERATURE = 0.7


@dataclass
class Schedule:
    epochs: int
    encoder_epochs: int
    # A factor on RATES.
    rate: float
    # The share of the excerpts' cells that an epoch also shows by themselves.
    cells: float
    # The share of tokens that are hidden.
    dropout: float
    # A further factor on the rate of the tokens' own vectors.
    word_rate: float
    # How many times an epoch shows each snippet.
    repeats: int


def logits_of(network: Network, batch: list[Excerpt], reading: bool, dropout: float = 0) -> Tensor:
    device = network.head.weight.device
    tokens = [(each.tokens * (torch.rand(each.tokens.shape) >= dropout)).to(device) for each in batch]
    kept = [each.read for each in batch if each.read is not None]
    read = functional.dropout(torch.cat(kept).to(device), READ_DROPOUT, network.training) if kept else None
    logits: Tensor = network(tokens, reading, read)
    return logits


def loss_of(network: Network, batch: list[Excerpt], reading: bool, schedule: Schedule) -> Tensor:
    logits = logits_of(network, batch, reading, schedule.dropout)
    stages = torch.cat([each.stages for each in batch]).to(logits.device)
    lines = torch.cat([each.lines for each in batch]).to(logits.device)
    if batch[0].file.whole:
        # Its stage is that of its lines on average, so that a cell that plots may still have lines that wrangle.
        weights = (lines * (stages != UNLABELLED)).view(len(batch), -1)
        right = logits.softmax(1).gather(1, stages.clamp(min=0)[:, None]).view(len(batch), -1)
        weight = SNIPPET_WEIGHT / schedule.repeats
        total = -weight * ((right * weights).sum(1) / weights.sum(1)).clamp(min=1e-6).log().sum()
    elif chances := [each.chances for each in batch if each.chances is not None]:
        targets = torch.cat(chances).to(logits.device)
        total = (functional.cross_entropy(logits, targets, reduction="none") * lines.sqrt()).sum()
    else:
        # Lines are what is scored, but a statement of fifty lines is still one example.
        total = (functional.cross_entropy(logits, stages, reduction="none", label_smoothing=0.02) * lines.sqrt()).sum()
    return total / (75 * BATCH)


@torch.no_grad()
def accuracy(network: Network, excerpts: list[Excerpt], reading: bool) -> float:
    """Over lines, or over snippets where those are labelled whole."""
    right = total = 0
    for each in excerpts:
        labelled = each.stages != UNLABELLED
        found = logits_of(network, [each], reading).argmax(1).cpu()[labelled]
        stages, lines = each.stages[labelled], each.lines[labelled]
        right += int(found.bincount(lines).argmax() == stages[0] if each.file.whole else lines[found == stages].sum())
        total += 1 if each.file.whole else int(lines.sum())
    return right / total


@torch.no_grad()
def read_once(network: Network, excerpts: list[Excerpt], kept: Path) -> None:
    """Gives each excerpt the encoder's output, for the epochs that do not train it."""
    if not kept.exists():
        network.eval()
        own = torch.cat([each.tokens[:, : network.widths[0]] for each in excerpts])
        rows, places = own.unique(dim=0, return_inverse=True)
        # Sixteen bits halve the time where the processor has them, and multiply it where it has not.
        with torch.autocast("cpu", enabled=torch.cpu._is_avx512_bf16_supported()):
            parts = rows.to(network.head.weight.device).split(64)
            reads = [network.read(part, network.words_of(part)).float().cpu() for part in parts]
        save(torch.cat(reads)[places], kept)
    for each, read in zip(excerpts, torch.load(kept).split([len(each.tokens) for each in excerpts]), strict=True):
        each.read = read


@torch.no_grad()
def label_ends(network: Network, ends: list[Excerpt]) -> None:
    """With the network's own answers, which then hold it to what it knew of whole files while it learns from snippets."""
    network.eval()
    for each in ends:
        each.chances = (logits_of(network, [each], reading=False) / TEMPERATURE).softmax(1).cpu()


def save(value: object, path: Path) -> None:
    partial = path.with_suffix(".partial")
    torch.save(value, partial)
    partial.replace(path)


def steps_of(excerpts: list[Excerpt], schedule: Schedule, own_width: int) -> list[list[list[Excerpt]]]:
    """The batches of each step of an epoch: one of excerpts, and its part of the cells, snippets and ends."""
    windows = [each for each in excerpts if not each.file.whole and each.chances is None]
    batches = batches_of(windows)
    cells = [cell for each in windows for cell in cells_of(each, schedule.cells, own_width)] if schedule.cells else []
    snippets = [each for each in excerpts if each.file.whole] * schedule.repeats
    short = shuffled(cell_batches_of(cells) + cell_batches_of(snippets))
    others = short + batches_of([each for each in excerpts if each.chances is not None])
    return [[batch, *others[step :: len(batches)]] for step, batch in enumerate(batches)]


def fit(network: Network, excerpts: list[Excerpt], schedule: Schedule, checkpoint: Path) -> None:
    epochs, encoder_epochs = schedule.epochs, schedule.encoder_epochs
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
        steps = steps_of([each for each in excerpts if each.file.split == "train"], schedule, network.widths[0])
        network.train()
        for step, batches in enumerate(steps):
            left = epochs - epoch - step / len(steps)
            share = min((epochs - left + 0.01) / (0.05 * epochs), left / epochs)
            shares = [share, min(left / max(encoder_epochs, 1), 1), share * schedule.word_rate]
            for group, rate, part in zip(dense.param_groups + sparse.param_groups, RATES, shares, strict=True):
                group["lr"] = schedule.rate * rate * part
            torch.stack([loss_of(network, batch, reading, schedule) for batch in batches]).sum().backward()
            torch.nn.utils.clip_grad_norm_(fresh + pretrained, 1.0)
            for optimiser in (dense, sparse):
                optimiser.step()
                optimiser.zero_grad()
        save([epoch + 1, network.state_dict(), dense.state_dict(), sparse.state_dict()], checkpoint)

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
    parser.add_argument("--base", default=BASE, help="a BERT encoder")
    parser.add_argument("--layers", type=int, default=2, help="how many of its layers to keep")
    parser.add_argument("--epochs", type=int, default=9)
    parser.add_argument("--encoder-epochs", type=int, help="how many, the last, train the encoder (1; 0 with --from)")
    parser.add_argument("--from", type=Path, dest="start", help="a trained folder to go on from, with its vocabulary")
    parser.add_argument("--rate", type=float, default=1, help="a factor on the learning rates")
    parser.add_argument("--dropout", type=float, default=0.12, help="the share of tokens to hide")
    parser.add_argument("--cells", type=float, default=0, help="the share of cells that an epoch also shows alone")
    parser.add_argument("--snippets", type=Path, nargs="+", default=[], help="as bench/stages/public.mjs prints them")
    parser.add_argument("--repeats", type=int, default=12, help="how many times an epoch shows each snippet")
    parser.add_argument("--word-rate", type=float, default=1, help="a further factor on the rate of the word vectors")
    parser.add_argument("--distil", action="store_true", help="also learn what --from says of unlabelled lines")
    options = parser.parse_args()
    start = options.start
    if options.distil and not start:
        parser.error("--distil needs a model to learn from. Give --from a trained folder, such as models/segmenter")
    if start and not (start / "model.onnx").is_file():
        parser.error(f"{start} holds no model.onnx. Give --from a trained folder, such as models/segmenter")
    encoder_epochs = int(not start) if options.encoder_epochs is None else options.encoder_epochs
    schedule = Schedule(
        options.epochs, encoder_epochs, options.rate, options.cells, options.dropout, options.word_rate, options.repeats
    )

    files = read_files(options.labels, options.clones, options.work, unlabelled=not start)
    seen = [file for file in files if file.split not in ("validation", "test")]
    if not any(file.labelled_range() for file in seen):
        parser.error("the label files hold no line to train on")
    torch.manual_seed(0)
    if start:
        encoding = Encoding.load(start)
        network = restore(start, options.base, encoding.manifest.widths)
    else:
        encoding, spellings = fit_encoding(seen, AutoTokenizer.from_pretrained(options.base).backend_tokenizer)
        reader = Reader(options.base, options.layers, spellings)
        known = known_vectors(reader, company_vectors(seen, encoding, len(spellings)))
        network = Network(reader, known, encoding.manifest.widths)
    network.to("cuda" if torch.cuda.is_available() else "cpu")

    files += [file for path in options.snippets for file in files_in(path)]
    excerpts = [excerpt for file in files if file.split != "test" for excerpt in excerpts_of(file, encoding)]
    ends = [end for file in seen for end in ends_of(file, encoding)] if options.distil else []
    inputs = [*options.labels, *options.snippets, *([start / "model.onnx"] if start else [])]
    if start:
        read_once(network, excerpts, options.work / f"read-{digest_of(inputs)}.pt")
    if ends:
        read_once(network, ends, options.work / f"read-ends-{digest_of(inputs)}.pt")
        label_ends(network, ends)
    run_id = digest_of(inputs, options.base, options.layers, schedule, options.distil)
    fit(network, excerpts + ends, schedule, options.work / f"checkpoint-{run_id}.pt")

    options.out.mkdir(parents=True, exist_ok=True)
    export(network, options.work, options.out / "model.onnx")
    encoding.save(options.out)
    print(f"Wrote {options.out}")


if __name__ == "__main__":
    main()

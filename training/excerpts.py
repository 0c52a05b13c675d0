"""What the network is trained on: windows of labelled files, and cells that are cut out of them."""

from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import torch
from torch import Tensor

from data import File
from encoding import STAGES, Encoding

# In excerpts.
BATCH = 8
UNLABELLED = -100
# In pieces.
LONGEST_CELL = 12
LONGEST_END = 128
CELL_BATCH = 96
# Of the cut-out cells, those that are cut down to their first piece. A notebook is full of cells of one statement.
LONE_SHARE = 0.3


@dataclass
class Excerpt:
    file: File
    tokens: Tensor
    stages: Tensor
    lines: Tensor
    # The pieces that follow a blank line.
    starts: list[int]
    # What the encoder made of each piece, where it is not being trained.
    read: Tensor | None = None
    # Where nothing is labelled: the probability that the starting model gives each stage for each piece.
    chances: Tensor | None = None


def excerpts_of(file: File, encoding: Encoding) -> list[Excerpt]:
    """The labelled part of a file and a little on either side, in windows."""
    span, window = file.labelled_range(), encoding.manifest.window
    cuts = [slice(max(start - 8, 0), min(start + window, span.stop) + 8) for start in span[::window]]
    return [excerpt_of(file, cut, encoding) for cut in cuts]


def ends_of(file: File, encoding: Encoding) -> list[Excerpt]:
    """The start and the end of a file, as far as they lie outside its labelled part."""
    span, size = file.labelled_range(), len(file.words)
    cuts = [slice(0, min(span.start, LONGEST_END)), slice(max(span.stop, size - LONGEST_END), size)]
    # A shorter one would look like a cell.
    return [excerpt_of(file, cut, encoding) for cut in cuts if cut.stop - cut.start > LONGEST_CELL]


def excerpt_of(file: File, cut: slice, encoding: Encoding) -> Excerpt:
    return Excerpt(
        file,
        torch.tensor([encoding.row(piece) for piece in file.words[cut]]),
        torch.tensor([STAGES.index(stage) if stage else UNLABELLED for stage in file.stages[cut]]),
        torch.tensor(file.lines[cut]),
        [at for at, piece in enumerate(file.words[cut]) if piece[0][0] == "¶"],
    )


def cells_of(excerpt: Excerpt, share: float, own_width: int) -> list[Excerpt]:
    """A random share of the runs of pieces between blank lines, each as if it were a whole file."""
    cells = []
    for start, stop in pairwise([*excerpt.starts, len(excerpt.tokens)]):
        taken, lone = torch.rand(2).tolist()
        cut = slice(start, min(stop, start + (1 if lone < LONE_SHARE else LONGEST_CELL)))
        if taken >= share or UNLABELLED in excerpt.stages[cut]:
            continue
        tokens = excerpt.tokens[cut]
        # A clue names a call, so it is lost unless that call is in the cell.
        tokens = tokens * torch.isin(tokens, tokens[:, :own_width])
        read = None if excerpt.read is None else excerpt.read[cut]
        cells.append(replace(excerpt, tokens=tokens, stages=excerpt.stages[cut], lines=excerpt.lines[cut], read=read))
    return cells


def shuffled(batches: list[list[Excerpt]]) -> list[list[Excerpt]]:
    return [batches[index] for index in torch.randperm(len(batches))]


def batches_of(excerpts: list[Excerpt]) -> list[list[Excerpt]]:
    """In a random order. Excerpts of like length go together, which spares padding."""
    ordered = sorted(excerpts, key=lambda excerpt: len(excerpt.tokens) + 10 * float(torch.rand(1)))
    return shuffled([ordered[start : start + BATCH] for start in range(0, len(ordered), BATCH)])


def cell_batches_of(cells: list[Excerpt]) -> list[list[Excerpt]]:
    """In a random order. Each has cells of one length, since padding would hide from the LSTM where a cell ends."""
    ordered = sorted(cells, key=lambda cell: len(cell.tokens) + float(torch.rand(1)) / 2)
    batches = []
    for length, group in groupby(ordered, lambda cell: len(cell.tokens)):
        alike, size = list(group), max(CELL_BATCH // length, 1)
        batches += [alike[start : start + size] for start in range(0, len(alike), size)]
    return shuffled(batches)

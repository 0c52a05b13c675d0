"""From the words of pieces to tokens and windows, as src/stages/encoder.ts and windows.ts do it."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from tokenizers import Tokenizer

STAGES = ["library", "load", "wrangling", "analysis", "visualization", "saving", "comment"]


@dataclass
class Manifest:
    """segmenter.json. Its keys are spelt as TypeScript reads them."""

    words: list[str]
    firstWordId: int
    wordTokens: int = 2
    pieceTokens: int = 32
    coreTokens: int = 200
    contextTokens: int = 28
    version: int = 1


class Encoding:
    def __init__(self, manifest: Manifest, tokenizer: Tokenizer) -> None:
        self.manifest = manifest
        self.tokenizer = tokenizer
        self.known = {word: [manifest.firstWordId + index] for index, word in enumerate(manifest.words)}

    @classmethod
    def load(cls, folder: Path) -> "Encoding":
        manifest = Manifest(**json.loads((folder / "segmenter.json").read_text("utf-8")))
        return cls(manifest, Tokenizer.from_file(str(folder / "tokenizer.json")))

    def save(self, folder: Path) -> None:
        (folder / "segmenter.json").write_text(json.dumps(asdict(self.manifest)), "utf-8")
        self.tokenizer.save(str(folder / "tokenizer.json"), pretty=False)

    def word(self, word: str) -> list[int]:
        if word not in self.known:
            self.known[word] = spell(word, self.tokenizer, self.manifest.wordTokens)
        return self.known[word]

    def piece(self, words: list[str]) -> list[int]:
        return [token for word in words for token in self.word(word)][: self.manifest.pieceTokens]

    def windows(self, sizes: list[int]) -> Iterator[tuple[int, int, int, int]]:
        """The pieces that are read start and end at the outer two, and those that are labelled at the inner two."""
        start = 0
        while start < len(sizes):
            end = start + max(fitting(sizes[start:], self.manifest.coreTokens), 1)
            before = fitting(sizes[:start][::-1], self.manifest.contextTokens)
            yield start - before, start, end, end + fitting(sizes[end:], self.manifest.contextTokens)
            start = end


def spell(word: str, tokenizer: Tokenizer, most: int) -> list[int]:
    name, mark = (word[:-1], word[-1]) if len(word) > 1 and word[-1] in "(=" else (word, "")
    start: list[int] = tokenizer.encode(re.sub(r"[_.0-9]+", " ", name), add_special_tokens=False).ids[:most]
    end: list[int] = tokenizer.encode(mark, add_special_tokens=False).ids
    return start + end


def fitting(sizes: list[int], tokens: int) -> int:
    for count, size in enumerate(sizes):
        tokens -= size
        if tokens < 0:
            return count
    return len(sizes)

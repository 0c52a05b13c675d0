"""From the words of pieces to rows of tokens, as src/stages/encoder.ts does it."""

import json
import re
from dataclasses import asdict, dataclass, field
from pathlib import Path

from tokenizers import Tokenizer

STAGES = ["library", "load", "wrangling", "analysis", "visualization", "saving", "comment"]

# A piece's own words, those from above, and those from below.
PieceWords = list[list[str]]


@dataclass
class Manifest:
    """segmenter.json. Its keys are spelt as TypeScript reads them."""

    words: list[str]
    firstWordId: int
    wordTokens: int = 2
    widths: list[int] = field(default_factory=lambda: [24, 6, 6])
    window: int = 128
    margin: int = 16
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

    def tokens(self, words: list[str]) -> list[int]:
        return [token for word in words for token in self.word(word)]

    def row(self, piece: PieceWords) -> list[int]:
        parts = zip(piece, self.manifest.widths, strict=True)
        return [token for words, width in parts for token in (self.tokens(words) + [0] * width)[:width]]


def spell(word: str, tokenizer: Tokenizer, most: int) -> list[int]:
    name, mark = (word[:-1], word[-1]) if len(word) > 1 and word[-1] in "(=" else (word, "")
    start: list[int] = tokenizer.encode(re.sub(r"[_.0-9]+", " ", name), add_special_tokens=False).ids[:most]
    end: list[int] = tokenizer.encode(mark, add_special_tokens=False).ids
    return start + end

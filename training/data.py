"""The labelled and unlabelled files, as the product's own parser cuts them up."""

import hashlib
import json
import subprocess
from dataclasses import dataclass, field
from pathlib import Path

from encoding import PieceWords

TRAINING = Path(__file__).parent
LABELS = sorted((TRAINING / "labels").glob("*.json"))


@dataclass
class File:
    split: str
    words: list[PieceWords]
    id: str = ""
    language: str = ""
    # For each piece. A stage is None outside the labelled part of the file.
    stages: list[str | None] = field(default_factory=list)
    lines: list[int] = field(default_factory=list)
    # A snippet that was given one stage as a whole, which need not be that of each of its pieces.
    whole: bool = False

    def labelled_range(self) -> range:
        labelled = [index for index, stage in enumerate(self.stages) if stage]
        return range(labelled[0], labelled[-1] + 1) if labelled else range(0)


def digest_of(paths: list[Path], *settings: object) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths) + repr(settings).encode()).hexdigest()[:12]


def read_files(labels: list[Path], clones: Path, work: Path, unlabelled: bool) -> list[File]:
    work.mkdir(parents=True, exist_ok=True)
    exported = work / f"words-{digest_of(labels, unlabelled)}.jsonl"
    if not exported.exists():
        partial = exported.with_suffix(".partial")
        with partial.open("wb") as output:
            script = [TRAINING / "export.mjs", "all" if unlabelled else "labelled", clones, *labels]
            if subprocess.run(["node", *map(str, script)], stdout=output, check=False).returncode:
                raise SystemExit("The labelled code could not be read. Run `npm ci`, and check --clones.")
        partial.rename(exported)
    return files_in(exported)


def files_in(path: Path) -> list[File]:
    with path.open(encoding="utf-8") as rows:
        return [File(**json.loads(row)) for row in rows]

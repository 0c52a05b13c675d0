"""Trains the linear baseline, for bench/stages/accuracy.mjs, and says whether more data would help it.

Usage: python training/linear.py CLONES WORK WEIGHTS.json [MORE.jsonl...]
"""

import json
import sys
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from data import LABELS, File, files_in, read_files
from encoding import STAGES

# A neighbour's word says less than the piece's own.
SCALES = {"0": 1.0, "^": 0.7, "v": 0.7, "<": 0.4, ">": 0.4}


def examples(files: list[File]) -> tuple[list[dict[str, float]], list[int], list[int]]:
    features, stages, lines = [], [], []
    for file in files:
        for at, stage in enumerate(file.stages):
            if not stage:
                continue
            own, above, below = file.words[at]
            before, after = file.words[max(at - 2, 0) : at], file.words[at + 1 : at + 3]
            sides = {"0": [own], "^": [above], "v": [below], "<": [p[0] for p in before], ">": [p[0] for p in after]}
            features.append({side + word: SCALES[side] for side in sides for words in sides[side] for word in words})
            stages.append(STAGES.index(stage))
            lines.append(file.lines[at])
    return features, stages, lines


def fit(train: list[File], held: list[File], name: str) -> dict[str, object]:
    features, stages, _ = examples(train)
    vectoriser = DictVectorizer(dtype=np.float32)
    model = LogisticRegression(C=1, max_iter=150, tol=1e-3).fit(vectoriser.fit_transform(features), stages)
    for language in ["r", "python"]:
        features, stages, lines = examples([file for file in held if file.language == language])
        print(
            f"{name}: {model.score(vectoriser.transform(features), stages, lines):.1%} of {language} validation lines"
        )
    columns = zip(vectoriser.feature_names_, model.coef_.T, strict=True)
    weights = {feature: (column * SCALES[feature[0]]).tolist() for feature, column in columns}
    return {"bias": model.intercept_.tolist(), "weights": weights}


def main(clones: Path, work: Path, target: Path, *more: Path) -> None:
    files = read_files(LABELS, clones, work, unlabelled=False)
    train, held = ([file for file in files if file.split == split] for split in ["train", "validation"])
    target.write_text(json.dumps(fit(train, held, "Own labels")))
    for path in more:
        fit(train + [file for file in files_in(path) if file.split == "train"], held, f"With {path.name}")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))

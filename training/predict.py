"""Reads the words of pieces as JSON, and prints the stage that a trained folder gives to each.

Usage: python training/predict.py FOLDER < words.json
"""

import json
import os
import sys
from pathlib import Path

import numpy as np

from encoding import STAGES, Encoding


def predict(folder: Path, words: list[list[str]]) -> list[str]:
    # The runtime reads this as it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import InferenceSession

    encoding, session = Encoding.load(folder), InferenceSession(folder / "model.onnx")
    pieces = [encoding.piece(piece) for piece in words]
    sizes = [len(piece) for piece in pieces]
    stages = []
    for first, start, end, last in encoding.windows(sizes):
        [[logits]] = session.run(None, {"tokens": np.concatenate(pieces[first:last], dtype=np.int64)[None]})
        by_piece = np.split(logits, np.cumsum(sizes[first:last]))
        stages += [STAGES[part.mean(0).argmax()] for part in by_piece[start - first : end - first]]
    return stages


if __name__ == "__main__":
    print(json.dumps(predict(Path(sys.argv[1]), json.load(sys.stdin.buffer))))

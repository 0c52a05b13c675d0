"""Reads the words of pieces as JSON, and prints the stage that a trained folder gives to each.

Usage: python training/predict.py FOLDER < words.json
"""

import json
import os
import sys
from pathlib import Path

import numpy as np

from encoding import STAGES, Encoding, PieceWords


def predict(folder: Path, words: list[PieceWords]) -> list[str]:
    # The runtime reads this as it loads.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from onnxruntime import InferenceSession

    encoding, session = Encoding.load(folder), InferenceSession(folder / "model.onnx")
    rows = np.array([encoding.row(piece) for piece in words], np.int64)
    window, margin = encoding.manifest.window, encoding.manifest.margin
    stages = []
    for start in range(0, len(rows), window):
        first = max(start - margin, 0)
        [chances] = session.run(None, {"tokens": rows[first : start + window + margin]})
        stages += [STAGES[best] for best in chances[start - first :][:window].argmax(1)]
    return stages


if __name__ == "__main__":
    print(json.dumps(predict(Path(sys.argv[1]), json.load(sys.stdin.buffer))))

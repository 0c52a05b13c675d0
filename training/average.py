"""Averages the weights of segmenters that went on from the same one. The result is no larger, and steadier than each."""

import argparse
from pathlib import Path
from tempfile import TemporaryDirectory

import torch

from encoding import Encoding
from network import BASE, export
from restore import restore


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path, help="as train.py wrote them, with the same --from")
    parser.add_argument("--out", type=Path, required=True, help="the folder to write")
    parser.add_argument("--base", default=BASE, help="the BERT encoder that they were trained from")
    options = parser.parse_args()
    for folder in options.folders:
        if not (folder / "model.onnx").is_file():
            parser.error(f"{folder} holds no model.onnx. Give folders that train.py wrote")
    encoding = Encoding.load(options.folders[0])
    if any(Encoding.load(folder).manifest != encoding.manifest for folder in options.folders):
        parser.error("the folders differ in their vocabulary. Train each with the same --from")

    networks = [restore(folder, options.base, encoding.manifest.widths) for folder in options.folders]
    states, network = [each.state_dict() for each in networks], networks[0]
    network.load_state_dict({name: torch.stack([state[name] for state in states]).mean(0) for name in states[0]})
    network.known = torch.stack([each.known for each in networks]).mean(0)

    options.out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as work:
        export(network, Path(work), options.out / "model.onnx")
    encoding.save(options.out)
    print(f"Wrote {options.out}")


if __name__ == "__main__":
    main()

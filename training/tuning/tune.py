"""The steps of `codegloss tune` that need PyTorch.

Usage: tune.py check|convert|train, with the job as one line of JSON on standard input, which must stay open.
Each line of standard output is JSON: progress, then a `result` or an `error`.
"""

import errno
import json
import os
import sys
import threading
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from telling import Refusal, tell


def run(step: str, job: dict[str, Any]) -> object:
    lacking = [name for name in ("torch", "transformers", "peft", "gguf") if not find_spec(name)]
    if lacking:
        requirements = Path(__file__).with_name("requirements.txt")
        raise Refusal(f"The trainer's Python lacks a package ({', '.join(lacking)}). Install {requirements} in it.")
    # Each of these takes seconds, so none is imported before it is needed.
    import base_model

    base = base_model.open_base(job["base"])
    if step == "check":
        return base_model.describe(base)
    model = base_model.load_weights(base)
    result = None
    if step == "train":
        import lora

        files = Path(job["data"]), Path(job["checkpoint"])
        model, result = lora.train(model, base, *files, epochs=job["epochs"], rank=job["rank"])
    import gguf_file

    gguf_file.write(model, base, Path(job["out"]), job["metadata"])
    return result


def end_with_parent() -> None:
    os.read(sys.stdin.fileno(), 1)
    os._exit(1)


def main() -> None:
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=end_with_parent, daemon=True).start()
    try:
        tell(result=run(sys.argv[1], job))
    except Refusal as error:
        tell(error=str(error))
        sys.exit(1)
    except OSError as error:
        if error.errno != errno.ENOSPC:
            raise
        tell(error="The disk is full. Make room, and run the same command to go on.")
        sys.exit(1)


if __name__ == "__main__":
    main()

"""Trains a LoRA adapter and merges it. An interrupted run goes on from its checkpoint, to the same result."""

import json
import math
import pickle
import random
import resource
import sys
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import peft
import torch
from torch.nn import functional

from base_model import Base
from telling import Refusal, tell

# Code is learnt in blocks of this many tokens. A conversation is learnt whole, or not at all.
BLOCK = 512
LONGEST = 1536
SEQUENCES_EACH_STEP = 4
RATE = 4e-4
WARM_UP = 0.05
CHECKPOINT_SECONDS = 60
# Above this, activations are computed twice and not kept.
LARGE_PARAMETERS = 200e6


@dataclass
class Sequence:
    tokens: list[int]
    # How many of them, at the end, are learnt.
    learnt: int


def sequences_in(data: Path, base: Base) -> list[Sequence]:
    found = []
    with data.open(encoding="utf-8") as lines:
        for record in map(json.loads, lines):
            if "messages" in record:
                *prompt, reply = record["messages"]
                answer = [*base.chat.text_tokens(reply["content"]), base.chat.stop_token()]
                found.append(Sequence(base.chat.prompt_tokens(prompt) + answer, len(answer)))
            else:
                tokens = base.chat.text_tokens(record["text"])
                blocks = (tokens[start : start + BLOCK] for start in range(0, len(tokens) - 1, BLOCK - 1))
                found.extend(Sequence(block, len(block) - 1) for block in blocks)
    return [one for one in found if len(one.tokens) <= min(LONGEST, base.config.max_position_embeddings)]


def batches_of(sequences: list[Sequence], epochs: int) -> list[list[Sequence]]:
    orders = (random.Random(epoch).sample(sequences, len(sequences)) for epoch in range(epochs))
    starts = range(0, len(sequences), SEQUENCES_EACH_STEP)
    return [order[start : start + SEQUENCES_EACH_STEP] for order in orders for start in starts]


def loss_of(model: Any, sequence: Sequence) -> Any:
    """The mean over its tokens, so that a short answer counts for as much as a block of code."""
    tokens = torch.tensor([sequence.tokens], device=model.device)
    logits = model(input_ids=tokens[:, :-1], logits_to_keep=sequence.learnt, use_cache=False).logits
    return functional.cross_entropy(logits[0].float(), tokens[0, -sequence.learnt :])


def learn(model: Any, optimizer: Any, batch: list[Sequence], rate: float) -> float:
    total = 0.0
    for sequence in batch:
        loss = loss_of(model, sequence) / len(batch)
        loss.backward()
        total += loss.item()
    if not math.isfinite(total):
        raise Refusal("The training diverged. Try a lower --rank, or another --base.")
    for group in optimizer.param_groups:
        group["lr"] = rate
        torch.nn.utils.clip_grad_norm_(group["params"], 1.0)
    optimizer.step()
    optimizer.zero_grad()
    return total


def restored(checkpoint: Path, model: Any, optimizer: Any) -> dict[str, Any]:
    """The run so far. A checkpoint that is missing or damaged means a fresh start."""
    try:
        saved = torch.load(checkpoint, map_location="cpu", weights_only=True)
    except (OSError, EOFError, RuntimeError, pickle.UnpicklingError):
        return {"losses": [], "seconds": 0.0, "peakBytes": 0}
    peft.set_peft_model_state_dict(model, saved["adapter"])
    optimizer.load_state_dict(saved["optimizer"])
    return dict(saved["run"])


def save(checkpoint: Path, model: Any, optimizer: Any, run: dict[str, Any]) -> None:
    adapter = peft.get_peft_model_state_dict(model, save_embedding_layers=False)
    partial = checkpoint.with_suffix(".partial")
    with partial.open("wb") as file:
        torch.save({"version": 1, "adapter": adapter, "optimizer": optimizer.state_dict(), "run": run}, file)
    partial.replace(checkpoint)


def peak_bytes() -> int:
    if torch.cuda.is_available():
        return int(torch.cuda.max_memory_allocated())
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def train(weights: Any, base: Base, data: Path, checkpoint: Path, epochs: int, rank: int) -> tuple[Any, dict[str, Any]]:
    """The merged model, on the CPU, and an account of the run."""
    sequences = sequences_in(data, base)
    batches = batches_of(sequences, epochs)
    torch.manual_seed(0)
    if weights.num_parameters() > LARGE_PARAMETERS:
        weights.gradient_checkpointing_enable({"use_reentrant": False})
    settings = peft.LoraConfig(r=rank, lora_alpha=2 * rank, target_modules="all-linear", task_type="CAUSAL_LM")
    model = peft.get_peft_model(weights.to("cuda" if torch.cuda.is_available() else "cpu"), settings).train()
    optimizer = torch.optim.AdamW([weight for weight in model.parameters() if weight.requires_grad], weight_decay=0)
    run = restored(checkpoint, model, optimizer)
    losses = run["losses"]
    resumed_at, saved_at = len(losses), time.monotonic()

    for step in range(resumed_at, len(batches)):
        tell(task="Training", done=step, total=len(batches))
        share = (step + 0.5) / len(batches)
        try:
            losses.append(learn(model, optimizer, batches[step], RATE * min(share / WARM_UP, 1 - share)))
        except torch.OutOfMemoryError as error:
            raise Refusal("The GPU ran out of memory. Free some, or choose a smaller --base.") from error
        elapsed = time.monotonic() - saved_at
        # After the first step too, so that a disk that cannot take it is found out at once.
        if elapsed > CHECKPOINT_SECONDS or step in (0, len(batches) - 1):
            run.update(seconds=run["seconds"] + elapsed, peakBytes=max(run["peakBytes"], peak_bytes()))
            save(checkpoint, model, optimizer, run)
            saved_at += elapsed
    tell(task="Training", done=len(batches), total=len(batches))

    each = len(batches) // epochs
    return model.cpu().merge_and_unload(), {
        **run,
        "device": torch.cuda.get_device_name() if torch.cuda.is_available() else "the CPU",
        "steps": len(batches),
        "tokens": sum(len(sequence.tokens) for sequence in sequences),
        "losses": [sum(losses[start : start + each]) / each for start in range(0, len(losses), each)],
        "resumedAt": resumed_at,
    }

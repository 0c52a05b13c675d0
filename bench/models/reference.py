"""Usage: python reference.py MODEL_FOLDER OUT. Writes the 32-bit model's answers and logits for fidelity.mjs."""

import ast
import calendar
import difflib
import fnmatch
import inspect
import json
import shutil
import statistics
import sys
import textwrap
from collections.abc import Callable
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

FUNCTIONS: list[Callable[..., object]] = [
    statistics.median,
    statistics.fmean,
    statistics.covariance,
    shutil.copyfileobj,
    textwrap.indent,
    difflib.get_close_matches,
    fnmatch.filter,
    calendar.monthrange,
]


def without_docstring(function: Callable[..., object]) -> str:
    [tree] = ast.parse(inspect.getsource(function)).body
    assert isinstance(tree, ast.FunctionDef)
    tree.body.pop(0)
    return ast.unparse(tree)


folder, out = sys.argv[1:]
tokenizer = AutoTokenizer.from_pretrained(folder)
model = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
cases, logits = [], []
for function in FUNCTIONS:
    messages = [
        {"role": "system", "content": "You explain code."},
        {"role": "user", "content": "Explain what this does.\n\n" + without_docstring(function)},
    ]
    text = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
    prompt = tokenizer(text, return_tensors="pt").input_ids
    run = model.generate(prompt, max_new_tokens=32, do_sample=False, output_logits=True, return_dict_in_generate=True)
    answer = run.sequences[0, prompt.shape[1] :]
    cases.append({"messages": messages, "prompt": prompt[0].tolist(), "answer": answer.tolist()})
    logits += run.logits
Path(f"{out}.json").write_text(json.dumps(cases))
torch.cat(logits).numpy().tofile(f"{out}.bin")

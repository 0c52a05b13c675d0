"""Opens the model to be tuned, and refuses one that could not be brought to Ollama afterwards."""

import json
from dataclasses import dataclass
from typing import Any

import torch
import transformers

from chat import Chat, chat_of
from telling import Refusal, tell

ARCHITECTURES = ("llama", "qwen2")
OTHER_BASE = "Choose another --base, or use --export and your own trainer."
PROBE = [
    {"role": "system", "content": "Write calls."},
    {"role": "user", "content": "def naïve_mean(xs=[12345, 6.7]):\n    return sum(xs) / len(xs)"},
    {"role": "assistant", "content": "```python\nnaïve_mean()\n```"},
    {"role": "user", "content": "x <- df$a %in% c('A', NA)"},
]


@dataclass
class Base:
    name: str
    config: Any
    tokenizer: Any
    chat: Chat
    # llama.cpp's name for the way that the tokenizer cuts text before it merges.
    splitter: str


def open_base(name: str) -> Base:
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    try:
        config = transformers.AutoConfig.from_pretrained(name, trust_remote_code=False)
        # The tokenizer's own file as it is, which is also what goes into the GGUF file.
        tokenizer = transformers.PreTrainedTokenizerFast.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise Refusal(f"{name} cannot be loaded. Check --base, HF_TOKEN and HF_ENDPOINT. It said: {cause}") from error
    if config.model_type not in ARCHITECTURES:
        raise Refusal(f"{name} is a {config.model_type} model, and tune converts only llama and qwen2. {OTHER_BASE}")
    if config.rope_parameters.get("rope_type", "default") != "default":
        raise Refusal(f"{name} scales its positions, which tune does not convert. {OTHER_BASE}")
    if hasattr(config, "quantization_config"):
        raise Refusal(f"{name} is quantised, and tuning needs the full weights. {OTHER_BASE}")
    splitter = splitter_of(json.loads(tokenizer.backend_tokenizer.to_str()))
    if not splitter:
        raise Refusal(f"{name} has a kind of tokenizer that tune does not convert. {OTHER_BASE}")
    chat = chat_of(tokenizer)
    if not chat:
        raise Refusal(f"{name} has no plain chat template. Choose an instruction-tuned --base.")
    return Base(name, config, tokenizer, chat, splitter)


def splitter_of(tokenizer: dict[str, Any]) -> str | None:
    whole = tokenizer["pre_tokenizer"] or {"type": None}
    steps = whole.get("pretokenizers", [whole])
    kinds = [step["type"] for step in steps]
    if tokenizer["model"]["type"] != "BPE":
        return None
    if kinds == ["Split", "ByteLevel"]:
        pattern = steps[0]["pattern"].get("Regex", "")
        return "llama-bpe" if r"|\p{N}{1,3}|" in pattern else "qwen2" if r"|\p{N}|" in pattern else None
    return "smollm" if kinds == ["Digits", "ByteLevel"] else "gpt-2" if kinds == ["ByteLevel"] else None


def describe(base: Base) -> dict[str, object]:
    with torch.device("meta"):
        parameters = transformers.AutoModelForCausalLM.from_config(base.config).num_parameters()
    return {
        "parameters": parameters,
        "gpuBytes": torch.cuda.mem_get_info()[0] if torch.cuda.is_available() else None,
        "cuda": torch.version.cuda,
        "template": base.chat.go_template(),
        "stop": base.chat.stop,
        "probe": {"messages": PROBE, "tokens": len(base.chat.prompt_tokens(PROBE))},
    }


def load_weights(base: Base) -> Any:
    """On the CPU, in the precision that they will be trained in."""
    task = "Loading the base model"
    tell(task=task, done=0, total=1)
    is_half = torch.cuda.is_available() and torch.cuda.is_bf16_supported()
    try:
        model = transformers.AutoModelForCausalLM.from_pretrained(
            base.name, dtype=torch.bfloat16 if is_half else torch.float32, use_safetensors=True, trust_remote_code=False
        )
    except OSError as error:
        raise Refusal(f"The weights of {base.name} cannot be loaded: {str(error).strip().splitlines()[0]}") from error
    tell(task=task, done=1, total=1)
    return model

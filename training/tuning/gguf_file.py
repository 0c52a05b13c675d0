"""Writes a model as GGUF with 8-bit weights. Newer Ollama takes neither adapters nor safetensors."""

import json
from pathlib import Path
from typing import Any

import gguf

from base_model import Base
from telling import tell

QUANTISED = gguf.GGMLQuantizationType.Q8_0
QUANTISED_BLOCK = 32


def head_size(config: Any) -> int:
    return int(getattr(config, "head_dim", None) or config.hidden_size // config.num_attention_heads)


def add_shape(writer: Any, config: Any) -> None:
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_vocab_size(config.vocab_size)
    writer.add_context_length(config.max_position_embeddings)
    writer.add_block_count(config.num_hidden_layers)
    writer.add_embedding_length(config.hidden_size)
    writer.add_feed_forward_length(config.intermediate_size)
    writer.add_head_count(config.num_attention_heads)
    writer.add_head_count_kv(config.num_key_value_heads)
    writer.add_key_length(head_size(config))
    writer.add_value_length(head_size(config))
    writer.add_rope_dimension_count(head_size(config))
    writer.add_rope_freq_base(config.rope_parameters["rope_theta"])
    writer.add_layer_norm_rms_eps(config.rms_norm_eps)


def add_tokenizer(writer: Any, base: Base) -> None:
    described = json.loads(base.tokenizer.backend_tokenizer.to_str())
    known = {index: (text, gguf.TokenType.NORMAL) for text, index in described["model"]["vocab"].items()}
    for token in described["added_tokens"]:
        known[token["id"]] = (
            token["content"],
            gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED,
        )
    # A model may have more rows than its tokenizer has tokens.
    tokens = [known.get(index, (f"[PAD{index}]", gguf.TokenType.UNUSED)) for index in range(base.config.vocab_size)]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(base.splitter)
    writer.add_token_list([text for text, _ in tokens])
    writer.add_token_types([kind for _, kind in tokens])
    writer.add_token_merges([" ".join(pair) for pair in described["model"]["merges"]])
    writer.add_eos_token_id(base.chat.stop_token())
    # The chat template has it, if the model wants one.
    writer.add_add_bos_token(False)


def interleaved(rows: Any, size: int) -> Any:
    """llama.cpp rotates a llama head's neighbouring rows together, where transformers pairs its two halves."""
    return rows.reshape(-1, 2, size // 2, *rows.shape[1:]).swapaxes(1, 2).reshape(rows.shape)


def write(model: Any, base: Base, out: Path, metadata: dict[str, str]) -> None:
    config = base.config
    partial = out.with_suffix(".partial")
    writer = gguf.GGUFWriter(partial, config.model_type)
    add_shape(writer, config)
    add_tokenizer(writer, base)
    for key, text in metadata.items():
        writer.add_string(key, text)

    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH[config.model_type.upper()], config.num_hidden_layers)
    # An output layer that is tied to the embeddings is not among these, and llama.cpp ties it again.
    weights = list(model.named_parameters())
    for done, (key, weight) in enumerate(weights, 1):
        name, values = names.get_name(key, try_suffixes=(".weight", ".bias")), weight.detach().float().numpy()
        if config.model_type == "llama" and (".q_proj." in key or ".k_proj." in key):
            values = interleaved(values, head_size(config))
        if values.ndim == 2 and values.shape[1] % QUANTISED_BLOCK == 0:
            writer.add_tensor(name, gguf.quants.quantize(values, QUANTISED), raw_dtype=QUANTISED)
        else:
            writer.add_tensor(name, values)
        tell(task="Converting to GGUF", done=done, total=len(weights))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    partial.replace(out)

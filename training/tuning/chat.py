"""A model's chat template, as both the trainer and Ollama need it."""

import json
import re
from dataclasses import dataclass
from typing import Any

Messages = list[dict[str, str]]


@dataclass
class Chat:
    tokenizer: Any
    # What comes before the system's message, and after one in each role.
    start: str
    after: dict[str, str]
    stop: str

    def prompt_tokens(self, messages: Messages) -> list[int]:
        text = self.start + "".join(message["content"] + self.after[message["role"]] for message in messages)
        return list(self.tokenizer.encode(text, add_special_tokens=False))

    def text_tokens(self, text: str) -> list[int]:
        return list(self.tokenizer.encode(text, add_special_tokens=False, split_special_tokens=True))

    def stop_token(self) -> int:
        return int(self.tokenizer.convert_tokens_to_ids(self.stop))

    def go_template(self) -> str:
        def literal(text: str) -> str:
            return "{{ " + json.dumps(text, ensure_ascii=False) + " }}"

        system, user, assistant = (literal(self.after[role]) for role in ("system", "user", "assistant"))
        return (
            literal(self.start)
            + ("{{ if not .System }}" + system + "{{ end }}")
            + "{{ range $i, $m := .Messages }}{{ .Content }}"
            + ('{{ if eq .Role "system" }}' + system + '{{ else if eq .Role "user" }}' + user)
            # An answer that comes last is one to go on with.
            + ("{{ else if gt (len (slice $.Messages $i)) 1 }}" + assistant + "{{ end }}{{ end }}")
        )


def chat_of(tokenizer: Any) -> Chat | None:
    """Learns the template from what it puts round some messages. None if it does more than put fixed text there."""
    if not tokenizer.chat_template:
        return None
    roles = ["system", "user", "assistant", "user"]
    messages = [{"role": role, "content": f"MESSAGE{index}"} for index, role in enumerate(roles)]
    parts = re.split(r"MESSAGE\d", tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False))
    if len(parts) != len(roles) + 1 or parts[2] != parts[4]:
        return None
    stop = next((token for token in tokenizer.get_added_vocab() if parts[3].startswith(token)), None)
    return Chat(tokenizer, parts[0], dict(zip(roles[:3], parts[1:4], strict=True)), stop) if stop else None

"""What the trainer says to the command that started it."""

import json


class Refusal(Exception):
    """Its message is for the user, with the cause and the remedy."""


def tell(**fields: object) -> None:
    print(json.dumps(fields), flush=True)

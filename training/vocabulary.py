"""Fits an English encoder's vocabulary to code."""

import json
from collections import Counter

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from tokenizers import Tokenizer

from data import File
from encoding import Encoding, Manifest, spell

MOST_WORDS = 10_000
LEAST_FILES = 4
COMPANY_SIZE = 96


def fit_encoding(files: list[File], base: Tokenizer) -> tuple[Encoding, list[list[int]]]:
    """Gives common words a token each, and drops the base's tokens that code does not use.

    Also returns, for each new id, the base's tokens that spell it.
    """
    counts = Counter(word for file in files for word in {word for piece in file.words for word in piece[0]})
    ids = base.get_vocab()
    common = [word for word, count in counts.most_common() if count >= LEAST_FILES and word not in ids]
    words = common[:MOST_WORDS]

    uses: Counter[int] = Counter()
    for word, count in counts.items():
        uses.update(dict.fromkeys(spell(word, base, Manifest.wordTokens), count))
    definition = json.loads(base.to_str())
    unknown = definition["model"]["unk_token"]
    # Single letters stay, so that any name can still be spelt.
    kept = ["[PAD]"] + [
        token
        for token in sorted(ids, key=ids.__getitem__)
        if uses[ids[token]] >= 2 or token == unknown or (len(token.removeprefix("##")) == 1 and token.isascii())
    ]
    definition["model"]["vocab"] = {token: index for index, token in enumerate(kept)}
    definition.update(added_tokens=[], post_processor=None, padding=None, truncation=None)

    spellings = [[ids[token]] for token in kept] + [spell(word, base, 8) or [ids[unknown]] for word in words]
    return Encoding(Manifest(words, len(kept)), Tokenizer.from_str(json.dumps(definition))), spellings


def company_vectors(files: list[File], encoding: Encoding, size: int) -> NDArray[np.float32]:
    """A vector for each token from the tokens in and next to its pieces, so that it needs no label of its own.

    `glmmTMB(` then lies near `lmer(` even if no labelled line calls it. This is the truncated SVD of positive
    pointwise mutual information.
    """
    pieces = [sorted(set(encoding.tokens(piece[0]))) for file in files for piece in file.words]
    starts = np.cumsum([0, *map(len, pieces)])
    tokens = np.fromiter((token for piece in pieces for token in piece), np.int32)
    holds = sparse.csr_array((np.ones(len(tokens), np.float32), tokens, starts), shape=(len(pieces), size))
    beside = holds[:-1].T @ holds[1:]
    together = (2 * holds.T @ holds + beside + beside.T).tocoo()
    totals = together.sum(axis=1)
    smoothed = totals**0.75
    information = np.log(together.data * smoothed.sum() / (totals[together.row] * smoothed[together.col]))
    together.data = np.maximum(information, 0) * np.minimum(together.data / 8, 1)
    left, values, _ = randomized_svd(normalize(together.tocsr()), min(COMPANY_SIZE, size), n_iter=3, random_state=0)
    vectors: NDArray[np.float32] = normalize(left * np.sqrt(values)).astype(np.float32)
    return vectors

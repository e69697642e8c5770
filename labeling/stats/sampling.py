"""Seeded draws that depend on the tickets' ids alone, not on their order or the database."""

import hashlib
import secrets
from collections.abc import Iterable


def new_seed() -> int:
    """Short enough to read off a page and type again."""
    return secrets.randbelow(1_000_000)


def shuffled(keys: Iterable[str], seed: int | str) -> list[str]:
    """Any prefix of the result is a simple random sample."""
    return sorted(keys, key=lambda key: hashlib.blake2b(f"{seed}:{key}".encode(), digest_size=12).digest())

"""When two tickets count as the same text."""

import hashlib
import unicodedata

from labeling.card import Card


def fingerprint(text: str, subject: str = "") -> str:
    """Equal for texts that differ only in letter case and spacing."""
    folded = " ".join(unicodedata.normalize("NFC", f"{subject} {text}").casefold().split())
    return hashlib.sha256(folded.encode()).hexdigest()[:32]


def example_fingerprints(card: Card) -> set[str]:
    return {fingerprint(text) for question in card.questions for label in question.labels for text in label.examples}

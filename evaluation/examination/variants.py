"""What can move a run's figures while its answers, and so its attempt, stay the same."""

import hashlib

import numpy as np

from evaluation.examination.entrant import Entrant, digest_of
from evaluation.examination.training import Overlap
from evaluation.looks import Look
from evaluation.scoring.inputs import Answers
from labeling.card import OUT_OF_SCOPE, Card


def variants(own: Entrant, key: str, dev_keys: list[str], training: Overlap | None) -> list[Look]:
    """The first of each kind comes with the attempt that has this key. Any other is a further look at the test."""
    looks = []
    if training:
        among = set(own.keys).intersection
        leaked = sorted(among([*(training.identical or ()), *training.near]))
        seen = {column: sorted(among(keys)) for column, keys in training.seen.items()}
        looks.append(Look(f"training {key}", values=digest_of([leaked, seen])))
    if own.answers.probabilities:
        looks.append(Look(f"probabilities {key}", values=_stated(own.card, own.answers)))
    if own.on_dev and "temperature" in own.plan.needs:
        given = [own.by_key(own.on_dev.labels), _stated(own.card, own.on_dev)]
        looks.append(Look(f"temperature {key}", digest_of(dev_keys), digest_of(given)))
    return looks


def incumbents_look(other: Entrant, first_tested: frozenset[str]) -> Look:
    """It is known again after a top-up, but may then answer the new tickets in one way only."""
    everyone = frozenset(other.keys)
    values = [other.key_on(everyone), _stated(other.card, other.answers)]
    return Look(other.key_on(first_tested or everyone), digest_of(other.keys), digest_of(values))


def _stated(card: Card, answers: Answers) -> str:
    """A digest of the confidences and probabilities, whatever the order of the card's labels."""
    tables = {
        key: hashlib.sha256(table[:, np.argsort([*card.question(key).label_keys, OUT_OF_SCOPE])].tobytes()).hexdigest()
        for key, table in answers.probabilities.items()
    }
    return digest_of([answers.confidence, tables])

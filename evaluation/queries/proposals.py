"""What a design would make of the pool as it is now. It reads no label but dev's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson

from evaluation.baselines.base import Dev, Tickets
from evaluation.baselines.rules import Rule, Rules
from evaluation.designs import layouts
from evaluation.designs.choice import COMPARISON, CONFIDENCE, KEYWORDS, LABEL, Choice
from evaluation.designs.layouts import Layout
from evaluation.examination.gold import GoldSplit
from evaluation.models import Candidate
from evaluation.plan import Plan
from evaluation.plan_fields import find_question, label_keys, label_problems, unknown_question
from evaluation.predictions import Predictions
from evaluation.predictions.completion import lacking
from evaluation.queries.gold_split import split_of
from evaluation.scoring.confidences import unstated
from evaluation.scoring.inputs import NO_LABEL, Answers
from evaluation.scoring.thresholds import apply_threshold
from labeling.card import OUT_OF_SCOPE, Card, Question
from labeling.goldset.digest import DEV
from labeling.models import Pool
from labeling.queries.cards import current_card
from labeling.queries.pools import drawable, pool_keys
from labeling.queries.tickets import sliced_columns
from labeling.settling import MACHINE_MADE
from workspace import sql
from workspace.errors import Conflict, Invalid
from workspace.models import Project


@dataclass(frozen=True)
class DevResults:
    name: str  # of the gold set
    gold: GoldSplit
    answers: list[Answers]  # the candidate's, then any incumbent's


@dataclass(frozen=True)
class Proposal:
    choice: Choice
    card: Card
    question: Question
    candidates: list[Candidate]  # the candidate, then any incumbent
    keys: list[str]
    layout: Layout
    dev: DevResults | None

    @property
    def strata(self) -> list[tuple[list[str], float]]:
        """All that labeling is told."""
        keys, codes = np.array(self.keys, dtype=object), self.layout.codes[: self.layout.pool]
        return [(keys[codes == code].tolist(), rate) for code, rate in enumerate(self.layout.rates.tolist())]

    @property
    def kind(self) -> Pool.Kind:
        return Pool.Kind.COMPARISON if self.choice.by == COMPARISON else Pool.Kind.STRATIFIED

    @property
    def basis(self) -> dict[str, Any]:
        """See `Weighting`."""
        digests = dict(zip(("candidate", "incumbent"), (each.digest for each in self.candidates), strict=False))
        facts = {"by": self.choice.by, "question": self.question.key, "pure": self.layout.pure}
        return facts | digests | {"threshold": self.choice.threshold or None, "column": self.choice.column}

    @property
    def plan(self) -> Plan | None:
        """What a comparison asks."""
        if self.choice.by != COMPARISON:
            return None
        asked = {"metric": "accuracy", "question": self.question.key, "change": True, "at_least": -self.choice.margin}
        own = {self.question.key: {"threshold": self.choice.threshold}} if self.choice.threshold else {}
        return Plan.from_data({"name": "No less accurate", "criteria": [asked], "questions": own})


def propose(project: Project, choice: Choice, candidate: Candidate | None, incumbent: Candidate | None) -> Proposal:
    card = current_card(project).card
    question = find_question(card, choice.question) if choice.question else card.questions[0]
    if question is None:
        raise Invalid(unknown_question(card, choice.question))
    if (choice.way.predicted and not candidate) or bool(incumbent) != (choice.by == COMPARISON):
        raise Invalid("This design needs a candidate's predictions, and an incumbent's only if it is a comparison.")
    keys = pool_keys(project, choice.first_day, choice.last_day, choice.keep_duplicates)
    if not keys:
        raise Conflict("No ticket is left to draw. Import tickets, or widen the choice.")
    candidates = [each for each in (candidate, incumbent) if each]
    stored = [Predictions.from_bytes(bytes(each.predictions)) for each in candidates]
    dev = _dev_results(project, card, stored)
    everyone = keys + (dev.gold.keys if dev else [])
    if choice.way.predicted:
        answers = [_answers(*pair, everyone, card) for pair in zip(candidates, stored, strict=True)]
        layout = _by_predictions(choice, card, question, answers, len(keys), dev)
    else:
        layout = _by_tickets(project, choice, card, everyone, len(keys))
    if not layout.rates.any():
        raise Conflict("The two give the same answer on every ticket of the pool, so no label can tell them apart.")
    if len(layout.names) < 2 and choice.by != COMPARISON:
        raise Conflict("Every ticket of the pool falls into one stratum, so this would be a random sample.")
    return Proposal(choice, card, question, candidates, keys, layout, dev)


def _answers(candidate: Candidate, stored: Predictions, keys: list[str], card: Card) -> Answers:
    try:
        return stored.answers_for(keys, card)
    except Invalid as refusal:
        refusal.message = f"A design needs predictions for the whole pool. “{candidate.name}”: {refusal.message}"
        raise


def _dev_results(project: Project, card: Card, stored: list[Predictions]) -> DevResults | None:
    """From the newest set that has dev tickets under these labels, if the predictions answer them all."""
    for gold in project.gold_sets.select_related("card").order_by("-number") if stored else ():
        if gold.facts[DEV] and _labels(gold.card.card) == _labels(card):
            labeled = gold.tickets.filter(split=DEV).exclude(ticket__in=drawable(project).values("pk"))
            dev = split_of(gold, labeled.exclude(source__in=MACHINE_MADE).order_by("pk"))
            if dev.keys and not any(lacking(each, dev.keys, card) for each in stored):
                return DevResults(gold.name, dev, [each.answers_for(dev.keys, card) for each in stored])
    return None


def _labels(card: Card) -> dict[str, list[str]]:
    return {question.key: list(question.label_keys) for question in card.questions}


def _by_predictions(
    choice: Choice, card: Card, question: Question, answers: list[Answers], pool: int, dev: DevResults | None
) -> Layout:
    key, given = question.key, answers[0].labels[question.key]
    if choice.by == COMPARISON:
        own = apply_threshold(answers[0], key, choice.threshold)
        # As in a run, the answers of an incumbent that states no confidence stand as they are.
        other = apply_threshold(answers[1], key, choice.threshold if answers[1].confidence else None)
        return layouts.by_difference(own, other, pool)
    if choice.by == CONFIDENCE:
        missed = given[pool:] != (dev.gold.split.labels[key] if dev else given[pool:])
        if missing := unstated(answers[0], key):
            raise Invalid(f"This design needs a “confidence” for every answer, and {missing:,} have none.")
        confidence = answers[0].confidence.get(key, np.zeros(len(given)))
        return layouts.by_confidence(confidence, given == NO_LABEL, pool, missed)
    assert choice.by == LABEL
    if problem := next(label_problems(card, question, choice.oversample, []), None):
        raise Invalid(problem)
    names = np.array([*question.label_keys, OUT_OF_SCOPE], dtype=object)
    return layouts.by_value(names[given].tolist(), pool, label_keys(card, question, choice.oversample), choice.factor)


def _by_tickets(project: Project, choice: Choice, card: Card, keys: list[str], pool: int) -> Layout:
    if choice.by == KEYWORDS:
        question = card.questions[0]
        rules = Rules(kind="rules", rules=(Rule(label=question.label_keys[0], keywords=choice.keywords),))
        found = {key: "\n".join(parts) for key, *parts in _read(project, "subject", "text")}
        tickets = Tickets(len(keys), [found.get(key, "") for key in keys])
        matches = rules.routes(card, question, tickets, Dev(tickets, {})).taken == 0
        return layouts.by_match(matches, pool, choice.factor)
    if choice.column not in (known := sliced_columns(project)):
        raise Invalid(f"“{choice.column}” is not a slice column. There are: {', '.join(known) or 'none'}.")
    found = {key: orjson.loads(cells).get(choice.column, "") for key, cells in _read(project, "columns")}
    return layouts.by_value([found.get(key, "") for key in keys], pool, choice.oversample, choice.factor)


def _read(project: Project, *fields: str) -> list[tuple[Any, ...]]:
    return sql.raw_rows(project.tickets.values_list("key", *fields))

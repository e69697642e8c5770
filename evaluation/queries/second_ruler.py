"""The labels on which a PASS must hold as well, after a challenge."""

from dataclasses import replace

from evaluation.examination.gold import GoldSplit, SecondRuler
from evaluation.scoring.inputs import NO_LABEL
from labeling.card import OUT_OF_SCOPE
from labeling.models import GoldSet
from labeling.queries.corrections import uncounted_corrections
from workspace.text import counted


def second_ruler(gold: GoldSet, test: GoldSplit) -> SecondRuler | None:
    """The test without the corrections that may take a PASS away but not give one. None if it has no such."""
    tickets, unreviewed = uncounted_corrections(gold)
    if not tickets:
        return None
    places, sources = [test.positions[each.key] for each in tickets], list(test.split.sources)
    for place, each in zip(places, tickets, strict=True):
        sources[place] = each.source
    labels, several = {}, {}
    for question in gold.card.card.questions:
        key, codes = question.key, {label: code for code, label in enumerate(question.label_keys)}
        codes[OUT_OF_SCOPE] = NO_LABEL
        labels[key], several[key] = test.split.labels[key].copy(), test.split.several_issues[key].copy()
        labels[key][places] = [
            codes.get(each.labels[key], old) for each, old in zip(tickets, labels[key][places], strict=True)
        ]
        several[key][places] = [key in each.several for each in tickets]
    return SecondRuler(replace(test.split, labels=labels, sources=sources, several_issues=several), _caveat(unreviewed))


def _caveat(unreviewed: int) -> str:
    if unreviewed:
        return (
            "It passes only with the corrections of a challenge, which looked mostly at a candidate's errors. "
            f"They count once the other {counted(unreviewed, 'test ticket')} have had the same review."
        )
    return (
        "It passes only with labels that a lead chose in a challenge, and that most of the blind judges did not give."
    )

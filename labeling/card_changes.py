"""The difference between two cards, in sentences."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from labeling.card import Card, Label, Question
from labeling.card_history import Merges


@dataclass(frozen=True)
class Change:
    what: str
    before: str = ""
    after: str = ""
    # Judgments that marked one of these (question, label) pairs might now come out otherwise.
    affects: tuple[tuple[str, str], ...] = ()


def card_changes(old: Card, new: Card, merges: Merges) -> list[Change]:
    stated = _statements(old)
    changes = [Change(what, stated[what], text) for what, text in _statements(new).items()]
    before, after = ({q.key: q for q in card.questions} for card in (old, new))
    changes += [Change("Question removed", before=key) for key in before if key not in after]
    changes += [Change("Question added", after=key) for key in after if key not in before]
    changes.append(_reordering("Order of the questions", list(before), list(after), {}))
    for key, question in after.items():
        if key in before:
            changes += _question_changes(before[key], question, merges.get(key, {}))
    return [change for change in changes if change.before != change.after]


def _statements(card: Card) -> dict[str, str]:
    return {
        "The task": card.task,
        "The consumer": card.consumer,
        "The unit": card.unit,
        "Ground truth": card.ground_truth,
        "Reasons for out of scope": ", ".join(card.out_of_scope.reasons),
        "Longest ticket in scope": str(card.out_of_scope.max_characters or ""),
        "Other words for out of scope": ", ".join(card.out_of_scope.aliases),
        "On abstaining": card.abstention.behavior,
        "Words for abstaining": ", ".join(card.abstention.aliases),
    }


def _question_changes(old: Question, new: Question, merges: dict[str, str]) -> Iterator[Change]:
    yield Change(f"Prompt of {new.key}", old.prompt, new.prompt)
    yield Change(f"Scale of {new.key}", old.scale, new.scale)
    if old.precedence != new.precedence:
        was, now = (" › ".join(q.titles[key] for key in q.precedence) for q in (old, new))
        yield Change(f"Precedence of {new.key}", was, now)
    yield _reordering(f"Order of the labels of {new.key}", old.label_keys, new.label_keys, new.titles)
    before = {label.key: label for label in old.labels}
    for label in old.labels:
        if label.key in merges:
            yield Change(f"Label of {new.key} merged", label.title, f"Part of {new.titles[merges[label.key]]}")
        elif label.key not in new.label_keys:
            yield Change(f"Label of {new.key} removed", before=label.title)
    for label in new.labels:
        if label.key in before:
            yield from _label_changes(new.key, before[label.key], label)
        else:
            yield Change(f"Label of {new.key} added", after=f"{label.title}\n{label.definition}".strip())
    old_rules, new_rules = _rules(old), _rules(new)
    titles = old.titles | new.titles
    for pair in old_rules | new_rules:
        yield Change(
            f"Tie-break between {titles[pair[0]]} and {titles[pair[1]]}",
            old_rules.get(pair, ""),
            new_rules.get(pair, ""),
            affects=tuple((new.key, key) for key in pair),
        )


def _label_changes(question: str, old: Label, new: Label) -> Iterator[Change]:
    yield Change("Label renamed", old.title, new.title)
    yield Change(f"Definition of {new.title}", old.definition, new.definition, affects=((question, new.key),))
    yield Change(f"Examples of {new.title}", "\n".join(old.examples), "\n".join(new.examples))
    yield Change(f"Aliases of {new.title}", ", ".join(old.aliases), ", ".join(new.aliases))


def _rules(question: Question) -> dict[tuple[str, ...], str]:
    rules: dict[tuple[str, ...], str] = {}
    for tiebreak in question.tiebreaks:
        pair = tuple(sorted(tiebreak.between))
        rules[pair] = f"{rules.get(pair, '')} {tiebreak.rule}".strip()
    return rules


def _reordering(what: str, old: Sequence[str], new: Sequence[str], titles: dict[str, str]) -> Change:
    kept = set(old) & set(new)
    before, after = (", ".join(titles.get(key, key) for key in keys if key in kept) for keys in (old, new))
    return Change(what, before, after)

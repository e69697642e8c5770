"""Quantities and their values in words."""

from evaluation.scoring.measurement import ALL, Quantity
from evaluation.scoring.metrics import METRICS
from labeling.card import Card
from workspace.text import counted


def title(quantity: Quantity, card: Card) -> str:
    """For example “Routed recall of Security where channel=chat”."""
    titles = next((each.titles for each in card.questions if each.key == quantity.question), {})

    def named(*keys: str) -> str:
        return ", ".join(titles.get(key, key) for key in keys)

    phrases = {
        "of {}": named(quantity.label),
        "without {}": named(*quantity.exclude),
        "for {}": quantity.question if len(card.questions) > 1 else "",
        "where {}": "" if quantity.slice == ALL else quantity.slice,
    }
    qualifiers = [phrase.format(words) for phrase, words in phrases.items() if words]
    subject = _mistake(named(quantity.truth), named(quantity.answer)) or METRICS[quantity.metric].title
    return " ".join([subject, *qualifiers])


def _mistake(truth: str, answer: str) -> str:
    if truth and answer:
        return f"Number of {truth} tickets answered as {answer}"
    if answer:
        return f"Number of tickets wrongly answered as {answer}"
    return f"Number of wrong answers on {truth} tickets" if truth else ""


def amount(value: float, metric: str) -> str:
    unit = METRICS[metric].unit
    if unit == "rate":
        return f"{100 * value:.4g}%"
    digits = f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
    return f"{digits} ms" if unit == "ms" else digits


def target(at_least: float | None, at_most: float | None, metric: str) -> str:
    ends = {"at least": at_least, "at most": at_most}
    return " and ".join(f"{words} {amount(end, metric)}" for words, end in ends.items() if end is not None)


def ticket_phrase(count: int, attempt: int | None) -> str:
    return counted(count, "dev ticket" if attempt is None else "test ticket")


def as_clause(sentence: str) -> str:
    """A sentence or a title, to go inside another sentence. “F1” keeps its capital."""
    text = sentence.strip().removesuffix(".")
    return text[:1].lower() + text[1:] if text[1:2].islower() or text[1:2] == " " else text

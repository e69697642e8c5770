"""Silver labels, challenges and the history of candidates as lines of text."""

from collections.abc import Iterator
from typing import Any

Json = dict[str, Any]


def _rate(figure: Json | None) -> str:
    if not figure or figure["value"] is None:
        return "undefined"
    return "{value:.1%} ({low:.1%} to {high:.1%})".format(**figure)


def _share(share: Json) -> str:
    return f"{share['numerator']:,} of {share['denominator']:,}, {_rate(share)}" if share["denominator"] else "none"


def silver_lines(found: Json) -> Iterator[str]:
    if found["held"]["denominator"]:
        yield f"Held up against blind labels: {_share(found['held'])}"
    else:
        yield "No ticket has both such a label and one from a blind round."
    for row in found["labels"]:
        instead = "".join(f"; {other['tickets']:,} became {other['label']}" for other in row["instead"][:2])
        yield f"  {row['label']}: {_share(row['held'])}{instead}"
    if found["unmatched"]:
        values = ", ".join(f"“{each['value']:.40}” ({each['tickets']:,})" for each in found["unmatched_values"])
        yield f"Left out, since the value names no label (see --map): {values}"
    if found["empty"]:
        yield f"Left out for want of a value: {found['empty']:,}"
    if found["disputes"] or found["being_labeled"]:
        yield "Not counted until settled: {disputes:,} disputed, {being_labeled:,} being labeled".format(**found)


def challenge_lines(found: Json) -> Iterator[str]:
    yield "Round {round}, on {gold_set}: {challenged:,} challenged, {controls:,} as controls.".format(**found)
    if found["overturned"] is None:
        yield "Yet to settle: {being_labeled:,} being labeled, {disputes:,} disputed.".format(**found)
    else:
        yield from (f"Labels changed among the {role}: {_share(each)}" for role, each in found["overturned"].items())
    if found["unreviewed"] and found["split"] == "test":
        yield (
            f"Test tickets not reviewed: {found['unreviewed']:,}. Until they are (challenge start --whole), "
            "corrections can take a PASS away but not give one."
        )
    if found["new_gold_set"]:
        yield f"Frozen as {found['new_gold_set']['name']}."


def history_lines(found: Json) -> Iterator[str]:
    if not found["runs"]:
        yield "No candidate has been judged on the {split} split of {name}.".format(**found)
        return
    yield f"{'run':>4}{'plan':>6}  {'verdict':<14}{'accuracy':<27}{'macro F1':<27}{'coverage':<27}candidate"
    for row in found["runs"]:
        yield f"{row['run']:>4}{row['plan']:>6}  {_figures(row)}{row['candidate']}"
        if before := row["before"]:
            flag = ", VERDICT CHANGED" * row["changed"]
            yield f"{'was':>10}  {_figures(before)}on {before['gold_set']}{flag}"
    if any(row["before"] for row in found["runs"]):
        yield "Each version has its own labels. Compare candidates only within one."


def _figures(result: Json) -> str:
    rates = (_rate(result["metrics"].get(metric)) for metric in ("accuracy", "macro_f1", "coverage"))
    return f"{result['verdict']:<14}" + "".join(f"{rate:<27}" for rate in rates)

"""What a set's counts should tell a lead before they rely on it."""

import math
from typing import Any

from labeling.card import OUT_OF_SCOPE, Card
from labeling.goldset.digest import DEV, TEST
from workspace.text import counted

DOMINANT_SHARE = 0.8
_FLOOR = 0.9
# With fewer, even a flawless label has a Clopper-Pearson interval that reaches below the floor.
THIN = math.ceil(math.log(0.025) / math.log(_FLOOR))
_NAMED = 6
_SHARE_OFF = 0.1


def surprises(facts: dict[str, Any]) -> list[str]:
    """Where the set is not quite what was asked for."""
    found, size, asked = [], facts[TEST] + facts[DEV], facts["options"]["dev_share"]
    if not facts.get("design") and abs(facts[DEV] - asked * size) > max(1, _SHARE_OFF * size):
        found.append(
            f"Dev holds {facts[DEV] / size:.0%} of the tickets, not {asked:.0%}: pilots, examples, top-ups, "
            "groups or earlier sets decide the split of some."
        )
    if outside := facts.get("outside_sample"):
        found.append(f"The set leaves out {counted(outside, 'settled ticket')} that are not part of its test's sample.")
    found += (f"{caveat} No candidate can pass on this set." for caveat in facts.get("caveats", ()))
    if facts["being_relabeled"]:
        found.append(
            f"The set takes the earlier labels of {counted(facts['being_relabeled'], 'ticket')} in an open round."
        )
    alike = facts.get("near_identical", {})  # Older sets did not look for them.
    if alike.get("apart"):
        found.append(
            f"Near-identical texts stand in both splits ({counted(alike['apart'], 'ticket')}), because pilots, "
            "examples or earlier sets fix where they go."
        )
    if alike.get("form_letters"):
        found.append(
            f"{alike['form_letters']:,} tickets are near-identical in such numbers that they count as form letters. "
            "They are split like any others, so that the test holds its share of them."
        )
    return found


def label_warnings(card: Card, labels: dict[str, dict[str, dict[str, int]]]) -> list[str]:
    warnings = []
    for question in card.questions:
        tested = {key: labels[question.key][key][TEST] for key in question.titles}
        total, commonest = sum(tested.values()), max(tested, key=tested.__getitem__)
        if total and (share := tested[commonest] / total) >= DOMINANT_SHARE:
            warnings.append(
                f"{question.titles[commonest]} is {share:.0%} of the test for “{question.key}”. Always answering "
                "it would be that accurate, so judge candidates on the other labels too."
            )
        thin = [f"{question.titles[k]} ({n})" for k, n in tested.items() if n < THIN and (n or k != OUT_OF_SCOPE)]
        if total and thin:
            more = f" and {len(thin) - _NAMED} more" if len(thin) > _NAMED else ""
            warnings.append(
                f"Too few test tickets to judge: {', '.join(thin[:_NAMED])}{more}. "
                f"Showing a recall of {_FLOOR:.0%} takes {THIN} tickets without a miss."
            )
    return warnings

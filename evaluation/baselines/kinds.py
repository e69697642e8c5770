"""Every kind of baseline. A new kind is one new entry in `KINDS`."""

from typing import Annotated, Any

from pydantic import BeforeValidator, SerializeAsAny

from evaluation.baselines.base import Baseline
from evaluation.baselines.column import TicketColumn
from evaluation.baselines.constant import ManualTriage, MostCommon
from evaluation.baselines.rules import Rules
from evaluation.baselines.trained import Trained
from labeling.card import spelling

KINDS: dict[str, type[Baseline]] = {
    "manual": ManualTriage,
    "most_common": MostCommon,
    "rules": Rules,
    "column": TicketColumn,
    "trained": Trained,
}
# The kinds that stand beside every scorecard, whatever the plan lists.
STANDING = ("manual", "most_common")


def _of_its_kind(written: Any) -> Any:
    """A tagged union would put the tag into the place of each problem, where the editor cannot follow it."""
    if not isinstance(written, dict):
        return written
    kind = spelling(str(written.get("kind", "")))
    if kind not in KINDS:
        raise ValueError(f"A baseline needs one of these as its “kind”: {', '.join(KINDS)}.")
    return KINDS[kind].model_validate(written | {"kind": kind})


AnyBaseline = Annotated[SerializeAsAny[Baseline], BeforeValidator(_of_its_kind)]

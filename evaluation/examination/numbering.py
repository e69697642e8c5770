"""Which attempts one run uses."""

from dataclasses import dataclass, field

from evaluation.examination.lineup import Lineup
from evaluation.examination.past import Past
from evaluation.examination.training import Overlap
from evaluation.examination.variants import incumbents_look, variants
from evaluation.looks import Look
from evaluation.scoring.inputs import Answers

_INCUMBENT = ""  # as the name of a look, which no baseline can have


@dataclass(frozen=True)
class Numbering:
    """As it stands, that of a run on dev."""

    attempt: int | None = None
    looks: dict[str, Look] = field(default_factory=dict)
    variants: tuple[str, ...] = ()  # the names of the looks that are the candidate's own

    def of_look(self, name: str) -> int | None:
        return self.looks[name].attempt if name in self.looks else None

    @property
    def for_candidate(self) -> int | None:
        """The attempt whose share of the risk its intervals may take."""
        return self._latest(*self.variants)

    def for_baseline(self, name: str) -> int | None:
        return self._latest(name)

    @property
    def last_look(self) -> int:
        return max((look.attempt or 0 for look in self.looks.values()), default=0)

    def _latest(self, *names: str) -> int | None:
        return self.attempt and max(self.attempt, *(self.of_look(name) or 0 for name in (_INCUMBENT, *names)))


def number_test_run(past: Past, entered: Lineup, dev_keys: list[str], training: Overlap | None) -> Numbering:
    own = entered.candidate
    # A comparison scores no baseline, but registers them, or they would use attempts on the next set.
    asked = {rung.name: Look.of(rung, own.keys, entered.read) for rung in own.plan.ladder}
    if entered.incumbent and not past.incumbent_was_tested:
        asked[_INCUMBENT] = incumbents_look(entered.incumbent, past.first_tested)
    answering = [_INCUMBENT, *(rung.name for rung, given in entered.baselines if isinstance(given, Answers))]
    varied = {look.definition: look for look in variants(own, own.attempt_key, dev_keys, training)}
    attempt = past.attempt(own.attempt_key)
    return Numbering(attempt, past.numbered(attempt, asked, answering, varied), tuple(varied))

"""The tickets that a plan needs under some assumptions, and what each role may learn of that."""

import hashlib
import pickle
from dataclasses import dataclass
from functools import partial
from typing import cast

from django.core.cache import cache

from evaluation.models import Run
from evaluation.plan import Plan
from evaluation.planning.needs import Need, need
from evaluation.planning.outlook import Outlook
from evaluation.planning.traffic import SIMULATED
from evaluation.queries.disclosure import disclosed
from evaluation.queries.outlooks import Assumed, after_run
from evaluation.scoring.attempts import tail
from evaluation.scoring.measurement import Proportions
from labeling.models import Judgment, Round
from labeling.queries.rounds import pace
from workspace.models import Project, Role

USUAL_OVERLAP = 2
GUESSED_SECONDS = 30


@dataclass(frozen=True)
class Forecast:
    lines: list[tuple[Assumed, Need]]

    @property
    def tickets(self) -> int:
        """For the most demanding of the criteria that tickets can settle."""
        return max((needed.tickets for _, needed in self.lines), default=0)

    @property
    def hopeless(self) -> list[tuple[Assumed, Need]]:
        return [line for line in self.lines if line[1].obstacle]

    @property
    def wanting(self) -> list[tuple[Assumed, Need]]:
        return sorted((line for line in self.lines if line[1].tickets), key=lambda line: -line[1].tickets)


@dataclass(frozen=True)
class Habits:
    overlap: int
    seconds: float
    measured: bool


def forecast(assumed: list[Assumed], plan: Plan, attempt: int) -> Forecast:
    risk = tail(plan.attempts, attempt)
    return Forecast([(each, _need(each.outlook, risk, plan.proportions)) for each in assumed])


def _need(outlook: Outlook, risk: float, proportions: Proportions) -> Need:
    """A simulated one is kept, under a digest of all that it follows from."""
    find = partial(need, outlook, risk, proportions)
    if outlook.quantity.metric not in SIMULATED:
        return find()
    return cast(Need, cache.get_or_set(f"need:{hashlib.sha256(pickle.dumps(find)).hexdigest()}", find, timeout=None))


def disclosed_outlooks(run: Run, role: Role) -> tuple[list[Assumed], int]:
    """Those that the role may see, and the number left out. They are left out of the total too.

    A need is a function of its criterion's counts, so it could be turned back into them. A simulated one rests on
    the whole confusion matrix.
    """
    shown, found = disclosed(run, role), after_run(run)
    incomplete = {each["key"] for each in shown["questions"] if each.get("withheld")}

    def may_see(each: Assumed) -> bool:
        quantity = each.outlook.quantity
        if quantity.metric in SIMULATED and quantity.question in incomplete:
            return False
        return shown["criteria"][each.position]["denominator"] is not None

    visible = [each for each in found if may_see(each)]
    return visible, len(found) - len(visible)


def team_habits(project: Project) -> Habits:
    samples = project.rounds.filter(kind__in=[Round.Kind.SAMPLE, Round.Kind.TOP_UP]).order_by("number")
    seconds = pace(Judgment.objects.filter(round__in=list(project.rounds.filter(number__gt=0))))
    overlap = samples.values_list("overlap", flat=True).last() or USUAL_OVERLAP
    return Habits(overlap, max(1, round(seconds)) if seconds else GUESSED_SECONDS, measured=bool(seconds))

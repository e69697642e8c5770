"""Storing raters' judgments from a file. They live in round 0, beside those of earlier files."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import orjson
from django.db.models import F
from django.utils import timezone

from labeling.files.labels import LabelRow, joined
from labeling.models import CardVersion, Item, Judgment, Round
from labeling.queries.cards import card_history
from labeling.queries.tickets import RELEASED
from labeling.results import store_results
from labeling.settling import MACHINE_MADE, NewResult, Vote, settle
from workspace import sql
from workspace.fields import canonical
from workspace.jobs.claim import Claim
from workspace.models import Project
from workspace.tables.faults import Faults, quoted

_ITEM = ("project_id", "round_id", "ticket_id", "slots", "free", "open")
_JUDGMENT = ("item_id", "round_id", "card_id", "rater", "issues", "labels", "at")

ByRater = dict[str, Vote]


class ImportedJudgments:
    """Used in order: `new_among`, `stage`, and in the job's last transaction `publish`."""

    def __init__(self, claim: Claim, version: CardVersion) -> None:
        self._claim, self._project, self._version = claim, claim.project, version
        self._stored = _stored_judgments(claim.project)
        self._given: dict[int, ByRater] = defaultdict(dict)

    def new_among(self, rows: Iterable[tuple[int, LabelRow]], faults: Faults) -> list[tuple[int, LabelRow]]:
        """Of these tickets and rows, those that add something. One that clashes with what is stored is a fault."""
        blind = Item.objects.filter(round__project=self._project, round__number__gt=0).exclude(RELEASED)
        rounds = dict(sql.raw_rows(blind.values_list("ticket", "round__number")))
        # “R1” in one file and “r1” in the next are one person, who must not end up agreeing with themselves.
        known = {rater.casefold(): rater for by_rater in self._stored.values() for rater in by_rater}
        added = []
        for ticket, row in rows:
            if (rater := known.get(row.rater.casefold(), row.rater)) != row.rater:
                row = row._replace(rater=rater)
            if ticket in self._stored and (earlier := self._stored[ticket].get(rater)):
                whole = joined(earlier, row.vote)
                if not row.vote.labels.items() <= whole.labels.items():
                    faults.add_shared(row.rows, f"{quoted(rater)} already gave ticket {quoted(row.key)} another label.")
                    continue
                if whole.labels == earlier.labels:
                    continue
                row = row._replace(vote=whole)
            if ticket in rounds:
                cause = f"Ticket {quoted(row.key)} is in round {rounds[ticket]}, which takes blind judgments only."
                faults.add_shared(row.rows, cause)
            else:
                added.append((ticket, row))
        return added

    def stage(self, added: Sequence[tuple[int, LabelRow]]) -> None:
        """Nothing reads an item before it closes, so new items and their judgments can be stored beforehand."""
        claim, project = self._claim, self._project
        for ticket, row in added:
            self._given[ticket][row.rater] = row.vote
        with claim.step():
            defaults = {"kind": Round.Kind.IMPORTED, "card": self._version, "overlap": 0, "size": 0, "design": {}}
            self._round = home = project.rounds.get_or_create(number=0, defaults=defaults)[0]
            staged = "SELECT id FROM labeling_item WHERE round_id = %s AND closed_at IS NULL"
            sql.run(f"DELETE FROM labeling_judgment WHERE item_id IN ({staged})", home.pk)
            sql.run(f"DELETE FROM labeling_item WHERE id IN ({staged})", home.pk)
        fresh = [ticket for ticket in self._given if ticket not in self._stored]
        claim.stage(Item, _ITEM, ((project.pk, home.pk, ticket, 0, 0, False) for ticket in fresh), len(fresh))
        self._items = dict(sql.raw_rows(home.items.values_list("ticket", "pk")))
        claim.stage(Judgment, _JUDGMENT, self._judgments(fresh), len(added), stream=True)
        card = self._version.card
        self._results = [
            NewResult(ticket, settle(card, list((self._stored.get(ticket, {}) | votes).values())), self._items[ticket])
            for ticket, votes in self._given.items()
        ]

    def publish(self) -> None:
        project = self._project
        extended = [ticket for ticket in self._given if ticket in self._stored]
        for ticket in extended:
            if answering_more := self._given[ticket].keys() & self._stored[ticket].keys():
                Judgment.objects.filter(item=self._items[ticket], rater__in=answering_more).delete()
        sql.insert_rows(Judgment, _JUDGMENT, self._judgments(extended))
        self._round.items.filter(closed_at=None).update(closed_at=timezone.now())
        project.rounds.filter(pk=self._round.pk).update(size=F("size") + len(self._given) - len(extended))
        # More judgments are measured, but do not undo what a lead or a file of people's labels decided.
        decisive = project.results.exclude(decided_as__in=["", *MACHINE_MADE])
        kept = set(decisive.values_list("ticket", flat=True))
        store_results(project, (result for result in self._results if result.ticket not in kept))

    def _judgments(self, tickets: Iterable[int]) -> Iterator[tuple[Any, ...]]:
        home, card, now = self._round.pk, self._version.pk, str(sql.moment(timezone.now()))
        for ticket in tickets:
            for rater, vote in self._given[ticket].items():
                yield self._items[ticket], home, card, rater, canonical(vote.issues), canonical(vote.labels), now


def _stored_judgments(project: Project) -> dict[int, ByRater]:
    history = card_history(project)
    judgments = Judgment.objects.filter(round__project=project, round__number=0, item__closed_at__isnull=False)
    stored: dict[int, ByRater] = defaultdict(dict)
    for ticket, rater, card, *answer in sql.raw_rows(
        judgments.values_list("item__ticket", "rater", "card", "issues", "labels")
    ):
        stored[ticket][rater] = history.translate(Vote(*map(orjson.loads, answer)), card)
    return dict(stored)

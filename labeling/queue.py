"""Handing out a round's tickets as leases. Callers hold the project's write lock.

A person first takes over expired leases, then free slots past their cursor, which only moves forward.
This is plain SQL because a labeler waits for it on every ticket.
"""

from datetime import timedelta

from django.utils import timezone

from labeling.blind import Work
from workspace import sql
from workspace.models import Project, Role, User

PREFETCH = 5
LEASE = timedelta(minutes=10)

# Whether item i of round r may go to a person. Someone who lost a lease may have the ticket again.
# OFFSET keeps PostgreSQL from making joins of these, which read all of a person's past work for every ticket.
_MAY_LABEL = """(%s OR NOT r.agents_only)
    AND NOT EXISTS (SELECT 1 FROM labeling_assignment own WHERE own.item_id = i.id AND own.user_id = %s
                    AND (own.slot IS NOT NULL OR own.state = 'skipped') LIMIT 1 OFFSET 0)
    AND NOT EXISTS (SELECT 1 FROM labeling_exposure e WHERE e.ticket_id = i.ticket_id AND e.user_id = %s
                    LIMIT 1 OFFSET 0)"""

_LEASES = """FROM labeling_assignment a
    JOIN labeling_item i ON i.id = a.item_id JOIN labeling_round r ON r.id = i.round_id"""
_ITEMS = "FROM labeling_item i JOIN labeling_round r ON r.id = i.round_id"


class Queue:
    """One project's queue, as one person meets it."""

    def __init__(self, project: Project, user: User, role: Role) -> None:
        self.project, self.user = project.pk, user.pk
        self.person = (role == Role.AGENT, user.pk, user.pk)  # the parameters of _MAY_LABEL
        self.now = timezone.now()

    def top_up(self, cursor: int) -> None:
        wanted = PREFETCH - self._renew()
        if wanted > 0:
            wanted -= self._take_over(wanted)
        if wanted > 0:
            self._take_free(wanted, cursor)

    def why_empty(self) -> Work:
        others = f"SELECT r.paused {_LEASES} WHERE a.project_id = %s AND a.expires_at IS NOT NULL AND {_MAY_LABEL}"
        if waiting := sql.run(f"{others} ORDER BY r.paused LIMIT 1", self.project, *self.person):
            return "paused" if waiting[0][0] else "held"
        paused = f"""SELECT 1 FROM labeling_round r WHERE r.project_id = %s AND r.paused AND EXISTS (
                     SELECT 1 FROM labeling_item i WHERE i.round_id = r.id AND i.free > 0 AND {_MAY_LABEL})"""
        return "paused" if sql.run(paused, self.project, *self.person) else "finished"

    def _renew(self) -> int:
        held = sql.run(
            f"""SELECT a.id, a.expires_at < %s {_LEASES} WHERE a.project_id = %s AND a.user_id = %s
                AND a.expires_at IS NOT NULL AND a.state = 'leased' AND NOT r.paused""",
            self.now + LEASE / 2,
            self.project,
            self.user,
        )
        for pk, ageing in held:
            if ageing:
                sql.run("UPDATE labeling_assignment SET expires_at = %s WHERE id = %s", self.now + LEASE, pk)
        return len(held)

    def _take_over(self, wanted: int) -> int:
        # While an item has a free slot, that is the one to take: its late holder may yet come back.
        rows = sql.run(
            f"""SELECT a.item_id, a.slot {_LEASES} WHERE a.project_id = %s AND a.expires_at <= %s
                AND i.free = 0 AND NOT r.paused AND {_MAY_LABEL} ORDER BY a.expires_at LIMIT %s""",
            self.project,
            self.now,
            *self.person,
            wanted,
        )
        expired = dict(rows)  # One slot of each item.
        for item, slot in expired.items():
            lose = "UPDATE labeling_assignment SET slot = NULL, expires_at = NULL WHERE item_id = %s AND slot = %s"
            sql.run(lose, item, slot)
            self._lease(item, slot)
        return len(expired)

    def _take_free(self, wanted: int, cursor: int) -> None:
        free = sql.run(
            f"""SELECT i.id, r.overlap - i.free + 1 {_ITEMS} WHERE i.project_id = %s AND i.free > 0 AND i.id > %s
                AND NOT r.paused AND {_MAY_LABEL} ORDER BY i.id LIMIT %s""",
            self.project,
            cursor,
            *self.person,
            wanted,
        )
        for item, slot in free:
            sql.run("UPDATE labeling_item SET free = free - 1 WHERE id = %s", item)
            self._lease(item, slot)
        if free:
            move = "UPDATE labeling_labeler SET cursor = %s WHERE project_id = %s AND user_id = %s"
            sql.run(move, free[-1][0], self.project, self.user)

    def _lease(self, item: int, slot: int) -> None:
        sql.run(
            """INSERT INTO labeling_assignment (project_id, item_id, user_id, slot, state, expires_at)
               VALUES (%s, %s, %s, %s, 'leased', %s)
               ON CONFLICT (item_id, user_id) DO UPDATE SET slot = excluded.slot, expires_at = excluded.expires_at""",
            self.project,
            item,
            self.user,
            slot,
            self.now + LEASE,
        )

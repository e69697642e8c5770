"""Calling for many tickets, and telling a ticket that failed from an endpoint that is down."""

import time
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import TYPE_CHECKING

from evaluation.endpoints.outcomes import Message, Outcome
from workspace.errors import Refusal

if TYPE_CHECKING:
    from evaluation.endpoints.caller import Caller

# Made up, so that an endpoint can be checked without spending a ticket, or showing it one.
PROBE = Message("Question about my account", "Hello, could you help me with my account? Thank you.")
FAILURES_BEFORE_A_PROBE = 5
_PROBES = 2
_TICK_SECONDS = 0.25


class EndpointDown(Exception):
    def __init__(self, cause: str, unkept: int) -> None:
        self.refusal = Refusal(f"The endpoint {cause}. Nothing was scored, and no attempt was used.")
        self.unkept = unkept  # calls that failed as it went down


def probe(caller: "Caller", unkept: int = 0) -> Outcome:
    for _ in range(_PROBES):
        if caller.pause > caller.time_limit:
            raise EndpointDown(f"asks for a pause of {caller.pause:,.0f} seconds", unkept)
        time.sleep(caller.pause)
        if not (outcome := caller.start(PROBE).result()).failure:
            return outcome
    raise EndpointDown(outcome.failure, unkept)


def without_optional_fields(caller: "Caller") -> str:
    """How an endpoint that is up fails on the barest request, if it does so every time."""
    probe(caller)
    for _ in range(_PROBES):
        if not (failure := caller.start(PROBE._replace(subject=None)).result().failure):
            break
    return failure


def is_refusal(failure: str) -> bool:
    """An endpoint that turns a request down has not crashed."""
    return "HTTP 4" in failure


def call_each(
    caller: "Caller",
    tickets: Mapping[str, Message],
    concurrency: int,
    keep: Callable[[dict[str, Outcome]], None],
    go_on: Callable[[], bool],
) -> None:
    """Returns when every ticket is kept, or when `go_on` has said no and the calls in flight are kept.

    A call's place is taken only once its answer is kept, so a kill loses at most `concurrency` answers. A failure is
    kept only once a later call shows that the endpoint was up.
    """
    waiting = deque(tickets)
    flying: dict[Future[Outcome], tuple[str, list[str]]] = {}  # the ticket, and the failures that came before its call
    doubted: dict[str, Outcome] = {}
    while waiting or flying or doubted:
        if waiting and not go_on():
            waiting.clear()
        suspect = len(doubted) >= FAILURES_BEFORE_A_PROBE or caller.pause > caller.time_limit
        while waiting and len(flying) < concurrency and not suspect and not caller.pause:
            key = waiting.popleft()
            flying[caller.start(tickets[key])] = key, list(doubted)
        if flying:
            kept: dict[str, Outcome] = {}
            for call in wait(flying, _TICK_SECONDS, FIRST_COMPLETED).done:
                (key, earlier), outcome = flying.pop(call), call.result()
                if outcome.failure:
                    doubted[key] = outcome
                else:
                    kept |= {key: outcome} | {failed: doubted.pop(failed) for failed in earlier if failed in doubted}
            if kept:
                keep(kept)
        elif suspect or (doubted and not waiting):
            probe(caller, len(doubted))
            keep(doubted)
            doubted = {}
        else:
            time.sleep(min(caller.pause, _TICK_SECONDS))

"""Rounds, the labeling loop and agreement."""

from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from benchmarks.inputs import LABELS
from benchmarks.speed.agents import Agent, answer
from benchmarks.speed.installation import Figure, NotDone
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Interface, Row

AGENTS = 32
_SECONDS = 8


def agreement(way: Interface) -> Iterator[Row]:
    return way.step(
        "Agreement",
        command=lambda shell: shell.run("agreement"),
        api=lambda api: api.read("agreement/"),
        page=lambda pages: pages.read("agreement/", says="Krippendorff"),
        questions=lambda questions: all(each["alpha"]["value"] for each in questions.values()),
    )


def start_round(way: Interface, size: int) -> Iterator[Row]:
    """Of all tickets that need labels, which must be `size`."""
    return way.step(
        "Start a round",
        command=lambda shell: shell.run("round start"),
        api=lambda api: api.write("rounds/", {}),
        page=lambda pages: pages.write("rounds/new/", {"size": ""}, says=f"has started with {size:,} tickets"),
        size=size,
    )


def label(lead: Api, tickets: int) -> Iterator[Row]:
    """`tickets` wait for two judgments each. Any refusal, or a ticket with a third, ends the benchmark."""
    agents = [Agent(lead, f"agent-{number}") for number in range(AGENTS)]
    most = min(500, tickets // 5)
    alone = lead.site.round_trips(lambda: [trip for agent in agents[:2] for trip in agent.label(most, _SECONDS)])
    yield "Submit and get the next ticket", lead.title, alone

    with ThreadPoolExecutor(AGENTS) as pool:
        spent, trips = lead.site.write(lambda: [*pool.map(lambda agent: agent.label(tickets // 25, _SECONDS), agents)])
    counts = Counter(text for agent in agents for text in agent.judged)
    if max(counts.values()) > 2 or any(len(set(agent.judged)) < len(agent.judged) for agent in agents):
        raise NotDone("A ticket was judged too often.")
    rate = sum(map(len, trips)) / spent.seconds
    together = Figure(1 / rate, spent.megabytes, remark=f"{rate:,.0f} a second")
    yield f"One label, with {AGENTS} agents", lead.title, together


def skip_and_correct(lead: Api) -> Iterator[Row]:
    agent = Agent(lead, "agent-0").api
    skipped, judged, *_ = (each["id"] for each in agent.call("assignments/", {}).json()["assignments"])
    yield from agent.step(
        "Skip a ticket",
        api=lambda api: api.write(f"/assignments/{skipped}/skip/"),
        assignments=lambda left: skipped not in [each["id"] for each in left],
    )
    judgment = f"/assignments/{judged}/judgment/"
    agent.call(judgment, answer(LABELS[0]))
    yield from agent.step(
        "Correct a judgment", api=lambda api: api.write(judgment, answer(LABELS[1])), labels={"queue": LABELS[1]}
    )


def pause_and_close(way: Interface) -> Iterator[Row]:
    yield from way.step(
        "Pause a round",
        api=lambda api: api.write("rounds/1/pause/"),
        page=lambda pages: pages.write("rounds/", {}, press="Pause", says=">Resume<"),
        paused=True,
    )
    yield from way.step(
        "Resume a round",
        api=lambda api: api.write("rounds/1/resume/"),
        page=lambda pages: pages.write("rounds/", {}, press="Resume", says=">Pause<"),
        paused=False,
    )
    yield from way.step(
        "Close a round",
        command=lambda shell: shell.run("round close", 1).having(closed=True),
        api=lambda api: api.write("rounds/1/close/").having(closed_at=bool),
        page=lambda pages: pages.write("rounds/", {}, press="Close", says="Round 1 is closed"),
    )

"""One installation's walk through every feature."""

import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.inputs import RARE_WORD
from benchmarks.speed.agents import time_labeling
from benchmarks.speed.installation import Figure, Site
from benchmarks.speed.interfaces import Api, Commands, Pages

LARGE = 500_000  # From here on only importing, agreement, scoring and exporting are timed through every interface.

Row = tuple[str, str, Figure]  # the work, the interface and its figure
Interface = Commands | Api | Pages


@dataclass(frozen=True)
class Inputs:
    """A step is left out when its file is missing."""

    tickets: int
    card: Path
    texts: Path
    final: Path
    plan: Path
    slices: tuple[str, ...] = ()
    judgments: Path | None = None
    predictions: Path | None = None
    incumbent: Path | None = None
    training: Path | None = None
    recent: Path | None = None

    @property
    def is_generated(self) -> bool:
        return bool(self.slices)

    @property
    def first_id(self) -> str:
        with self.final.open() as lines:
            return [next(lines), next(lines)][1].partition(",")[0]


def walk(site: Site, inputs: Inputs) -> Iterator[Row]:
    for project in ("command", "api", "page"):
        site.run("project", "create", project, "--card", inputs.card)
        link = site.run("member", "add", project, "lead", "--role", "lead")["link"]
    commands = Commands(site, "command")
    yield "Help", commands.title, site.timed("--help")[0]
    # With no server running, a command does its jobs itself, and so its memory and queries are theirs.
    yield from _main_job(commands, inputs)
    with site.serving() as url:
        browser, token = Pages.signed_in(link, url), site.run("token", "create", "lead")["token"]
        api, pages = Api(site, url, token, "api"), Pages(Api(site, url, token, "page"), browser)
        time.sleep(2)
        yield "An idle server, all processes", commands.title, Figure(0, site.memory())
        if inputs.tickets < LARGE:
            yield from _main_job(api, inputs)
            yield from _main_job(pages, inputs)
        else:
            shared = Api(site, url, token, commands.project)
            for own, other in ((api, shared), (pages, Pages(shared, browser))):
                yield "Import tickets", own.title, own.import_tickets(inputs.texts, list(inputs.slices))
                yield "Agreement", other.title, other.agreement()
                yield from _with_gold_set(other, inputs)
        if inputs.predictions:
            plan = Api(site, url, token, commands.project).lock(inputs.plan)
            gate = "gate", commands.project, "v1", "--url", url, "--plan", plan, "--predictions", inputs.predictions
            yield "Gate", commands.title, site.timed(*gate, GOLDGATE_TOKEN=token)[0]
    yield from _commands_alone(site, inputs)


def _main_job(way: Interface, inputs: Inputs) -> Iterator[Row]:
    site, is_large = way.site, inputs.tickets >= LARGE
    yield "Import tickets", way.title, way.import_tickets(inputs.texts, list(inputs.slices))
    if inputs.judgments:
        yield "Import judgments", way.title, way.import_labels(inputs.judgments, "")
        yield "Agreement", way.title, way.agreement()
    if inputs.is_generated and not is_large:
        yield "Start a round", way.title, way.start_round()
        if isinstance(way, Api):
            yield from (
                (work, way.title, each) for work, each in time_labeling(site, way.url, way.project, inputs.tickets // 2)
            )
        yield from _reads(way)
        site.run("round", "close", way.project, 1)
    yield "Import final labels", way.title, way.import_labels(inputs.final, "human")
    if isinstance(way, Pages):
        yield "Preview a freeze", way.title, way.preview_freeze()
    yield "Freeze", way.title, way.freeze()
    yield from _with_gold_set(way, inputs)
    if is_large:
        return
    attached = {"against": inputs.incumbent, "training": inputs.training, "recent": inputs.recent}
    for name, file in attached.items():
        if file and inputs.predictions:
            yield f"Evaluate with --{name}", way.title, way.evaluate(inputs.plan, inputs.predictions, **{name: file})
    if inputs.judgments:
        yield "Export judgments", way.title, way.export_judgments()
    yield from _reads(way)
    yield "Erase a ticket", way.title, way.erase(inputs.first_id)


def _with_gold_set(way: Interface, inputs: Inputs) -> Iterator[Row]:
    yield "Export", way.title, way.export()
    if inputs.predictions:
        yield "Evaluate", way.title, way.evaluate(inputs.plan, inputs.predictions)


def _reads(way: Interface) -> Iterator[Row]:
    if isinstance(way, Pages):
        yield "Search", way.title, way.site.read(lambda: way.http.get(f"{way.home}tickets/?words={RARE_WORD}"))
        yield from ((f"Open {path}", way.title, each) for path, each in way.reads("tickets/?words=nowhere"))
    elif isinstance(way, Api):
        yield "Search", way.title, way.site.read(lambda: way.call(f"tickets/?words={RARE_WORD}"))
        yield from ((f"Open {path or 'home'}", way.title, each) for path, each in way.reads())


def _commands_alone(site: Site, inputs: Inputs) -> Iterator[Row]:
    steps = {"Verify an export": ("verify", "export")}
    if inputs.predictions:
        steps["Score an export"] = "score", "export", "--plan", inputs.plan, "--predictions", inputs.predictions
    if inputs.tickets < LARGE:
        site.run("project", "create", "copy", "--card", inputs.card)
        steps |= {
            "Import a gold set": ("import", "gold-set", "copy", "export"),
            "Back up four projects": ("backup", "backup.zip"),
            "Restore them": ("restore", "backup.zip", "--replace"),
        }
        steps |= {"History": ("history", "command", "v1")} if inputs.predictions else {}
    for work, words in steps.items():
        yield work, Commands.title, site.timed(*words)[0]

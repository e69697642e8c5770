"""One installation's walk through every feature. Each interface has a project of its own."""

from collections.abc import Callable, Iterator

from benchmarks.speed.classifier import Classifier
from benchmarks.speed.features import (
    accounts,
    baselines,
    cards,
    challenges,
    decisions,
    designs,
    disputes,
    endpoints,
    gold_sets,
    operating,
    projects,
    reading,
    rounds,
    runs,
    tickets,
    top_ups,
)
from benchmarks.speed.files import Inputs
from benchmarks.speed.installation import Site
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Interface, Row, untimed
from benchmarks.speed.interfaces.commands import Commands
from benchmarks.speed.interfaces.http import session
from benchmarks.speed.interfaces.pages import Pages

SMALL = 10_000  # Up to here, the steps whose work is bounded or is a call for each ticket are timed too.

Walk = Callable[[Site, Inputs], Iterator[Row]]


def walk(site: Site, inputs: Inputs) -> Iterator[Row]:
    """With no server running, a command does its jobs itself, and so its memory and queries are theirs."""
    *_, link = (projects.set_up(site, project, inputs) for project in ("command", "api", "page"))
    shell, pages = Commands(site, "command"), Pages(site, "page", session())
    yield "Help", shell.title, site.timed("--help")[0]
    yield from _main_job(shell, inputs)
    with site.serving():
        yield from accounts.accept_invitation(pages, link)
        api = Api.of(site, "api")  # Only now, since the link revokes earlier tokens.
        yield from operating.idle(shell)
        for way in (api, pages):
            yield from _sharing_a_gold_set(way, shell.project, inputs) if inputs.is_large else _main_job(way, inputs)
        if inputs.predictions:
            yield from runs.gate(shell, inputs)
    yield from gold_sets.use_export(shell, inputs)
    if inputs.is_large:
        return
    yield from _copy(shell, inputs)
    yield from operating.back_up(shell)
    if inputs.predictions:
        yield from runs.history(shell)
    if inputs.has_pool:
        yield from _other_features(shell, api, pages, inputs)


def labeling_alone(site: Site, inputs: Inputs) -> Iterator[Row]:
    projects.set_up(site, "api", inputs)
    api, waiting = Api.of(site, "api"), inputs.tickets - inputs.tickets // 2
    with site.serving():
        untimed(_imports(api, inputs))
        untimed(rounds.start_round(api, waiting))
        yield from rounds.label(api, waiting)


def _imports(way: Interface, inputs: Inputs) -> Iterator[Row]:
    yield from tickets.import_tickets(way, inputs.texts, inputs)
    if inputs.judgments:
        yield from tickets.import_labels(way, inputs.judgments)
        yield from rounds.agreement(way)


def _main_job(way: Interface, inputs: Inputs) -> Iterator[Row]:
    yield from _imports(way, inputs)
    if inputs.has_pool:
        yield from _first_round(way, inputs)
    yield from tickets.import_labels(way, inputs.final, "human")
    yield from gold_sets.preview_freeze(way)
    yield from gold_sets.freeze(way, "v1", test=inputs.tickets if inputs.slices else bool)
    yield from _with_gold_set(way, inputs)
    if inputs.is_large:
        return
    yield from runs.further_evidence(way, inputs)
    if inputs.judgments:
        yield from gold_sets.export_table(way, "judgments")
    if inputs.has_pool:
        yield from tickets.search(way)
    yield from reading.read_all(way)
    yield from tickets.erase(way, inputs)


def _first_round(way: Interface, inputs: Inputs) -> Iterator[Row]:
    waiting = inputs.tickets - inputs.tickets // 2
    yield from rounds.start_round(way, waiting)
    if isinstance(way, Api):
        yield from rounds.skip_and_correct(way)
        yield from rounds.label(way, waiting)
    yield from tickets.search(way)
    yield from reading.read_all(way)
    yield from gold_sets.export_table(way, "disputes")
    if isinstance(way, Api):
        yield from disputes.adjudicate(way, inputs)
    yield from rounds.pause_and_close(way)


def _with_gold_set(way: Interface, inputs: Inputs) -> Iterator[Row]:
    yield from gold_sets.export(way)
    if inputs.predictions:
        yield from runs.evaluate(way, inputs.plan, inputs.predictions)


def _sharing_a_gold_set(way: Interface, project: str, inputs: Inputs) -> Iterator[Row]:
    yield from _imports(way, inputs)
    yield from _with_gold_set(way.within(project), inputs)


def _copy(way: Interface, inputs: Inputs) -> Iterator[Row]:
    copy = way.within(f"{way.project}-copy")
    yield from projects.create(copy, inputs)
    yield from gold_sets.import_gold_set(copy)


def _other_features(shell: Commands, api: Api, pages: Pages, inputs: Inputs) -> Iterator[Row]:
    site = shell.site
    yield from operating.start(site, "Start the server")
    if inputs.tickets <= SMALL:
        yield from operating.start(site, "Start the demo", "demo")
    with Classifier() as classifier:
        site.environment["GOLDGATE_ENDPOINT_HOSTS"] = classifier.host
        yield from _after_the_verdict(shell, inputs, classifier)
        with site.serving():
            yield from accounts.sign_in(pages)
            for way in (api, pages):
                yield from _after_the_verdict(way, inputs, classifier)
                yield from _copy(way, inputs)
            yield from accounts.leave(pages)


def _after_the_verdict(way: Interface, inputs: Inputs, classifier: Classifier) -> Iterator[Row]:
    yield from runs.export_slices(way)
    yield from decisions.decide(way, inputs)
    yield from challenges.challenge(way, inputs)
    yield from baselines.simple(way, inputs)
    yield from challenges.rescore(way)
    untimed(tickets.import_tickets(way, inputs.generated("pool.csv"), inputs))
    yield from top_ups.top_up(way, inputs)
    yield from top_ups.silver(way)
    yield from designs.compare(way, inputs)
    yield from tickets.list_problems(way, inputs)
    yield from gold_sets.export(way, inputs_only=True)
    yield from endpoints.register(way, classifier)
    yield from reading.read_all(way, complete=True)
    if isinstance(way, Api):
        yield from disputes.ask_for_another(way)
    yield from disputes.audit(way)
    yield from tickets.choose_columns(way)
    yield from cards.change_card(way, inputs)
    yield from accounts.manage_members(way)
    yield from accounts.manage_tokens(way)
    yield from projects.remove(way)
    if inputs.tickets <= SMALL:
        yield from _with_dev_tickets(way.within(f"{way.project}-split"), inputs, classifier)


def _with_dev_tickets(way: Interface, inputs: Inputs, classifier: Classifier) -> Iterator[Row]:
    projects.set_up(way.site, way.project, inputs)
    untimed(tickets.import_tickets(way, inputs.texts, inputs))
    untimed(tickets.import_labels(way, inputs.final, "human"))
    untimed(gold_sets.freeze(way, "v1", test=bool, dev_percent=30))
    yield from cards.make_example(way)
    yield from baselines.trained(way, inputs)
    yield from endpoints.call(way, inputs, classifier)

"""Changing the card of a project that has labels."""

import json
from collections.abc import Iterator
from pathlib import Path

from benchmarks.inputs import LABELS, card_with
from benchmarks.speed.agents import judges
from benchmarks.speed.files import Inputs
from benchmarks.speed.interfaces.api import Api
from benchmarks.speed.interfaces.base import Done, Interface, Row
from benchmarks.speed.interfaces.pages import Pages, find

_KEPT, _REMOVED = LABELS[:-1], LABELS[-1]


def change_card(way: Interface, inputs: Inputs) -> Iterator[Row]:
    """The new version merges two labels, so results are derived again."""
    card, merge = card_with(_KEPT), ("queue", _REMOVED, _KEPT[-1])
    file, merges = inputs.document("merged.json", card), json.dumps({"queue": {_REMOVED: _KEPT[-1]}})

    def by_page(pages: Pages) -> None:
        review = pages.edit("card/edit/", file, "review").json()["next"]
        pages.submit(f"{review}?merge-1={_KEPT[-1]}", {}, press="Publish", says="Version 2 of the card is published")

    if isinstance(way, Pages):
        yield from _draft(way, file)
    yield from way.step(
        "Publish a card that merges two labels",
        command=lambda shell: shell.run("card publish", file, "--merge", *merge),
        api=lambda api: api.write(f"card/?merges={merges}", card),
        page=lambda pages: Done(pages.site.write(lambda: by_page(pages))[0]),
        version=2,
    )
    if isinstance(way, Api):
        yield from judges(way.site, way.project)[0].api.step(
            "Acknowledge a card", api=lambda api: api.write("card/acknowledgement/", {"version": 2}), work="finished"
        )


def _draft(pages: Pages, file: Path) -> Iterator[Row]:
    yield from pages.step(
        "Save a card's draft",
        page=lambda pages: Done(pages.site.write(lambda: pages.edit("card/edit/", file, "save"))[0]),
    )
    yield from pages.step(
        "Discard a card's draft",
        page=lambda pages: pages.write("card/publish/", {}, press="Discard", says="The draft is discarded"),
    )


def make_example(way: Interface) -> Iterator[Row]:
    """Of the first ticket in dev."""
    button = "Make it a card example"

    def by_page(pages: Pages) -> Done:
        listed = find(pages.open("tickets/"), "//main//table//a/@href")
        ticket = next(each for each in listed if button in pages.open(each).text)
        return pages.write(ticket, {}, press=button, says="The ticket is an example")

    return way.step("Make a ticket a card example", page=by_page)

import os
from pathlib import Path

import pytest

from tests.support.routes import address, routes
from tests.support.world import World

# A script hears of a new colour scheme only with the next frame, and colours may then fade.
SETTLED = """async () => {
    await new Promise(requestAnimationFrame);
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
}"""
SERIOUS = """async () => (await axe.run({ resultTypes: ["violations"] })).violations
    .filter((violation) => ["serious", "critical"].includes(violation.impact))
    .map((violation) => `${violation.id}: ${violation.nodes[0].html}`)"""
FRAGMENTS = {"freeze_preview"}  # checked in the page that loads them
DRAWN_LATER = {"label": "#stage", "adjudicate": "#stage", "freeze": "#options + section h2", "api_docs": ".opblock"}


@pytest.fixture
def team(transactional_db):
    return World()


def test_axe_finds_no_serious_violation_on_any_page_in_light_or_dark(team, page_of):
    if "GOLDGATE_TEST_AXE" not in os.environ:
        pytest.skip("GOLDGATE_TEST_AXE does not name axe-core's axe.min.js")
    axe = Path(os.environ["GOLDGATE_TEST_AXE"]).read_text()
    values, client, page = team.values_for(team.lead), team.client(team.lead), page_of(team.lead)
    found = {}

    for name in (name for name in routes() if name not in FRAGMENTS):
        reply = client.get(address(name, values))
        if reply.status_code == 200 and "text/html" in reply["Content-Type"] and "Content-Disposition" not in reply:
            page.goto(address(name, values))
            if name in DRAWN_LATER:
                page.locator(DRAWN_LATER[name]).first.wait_for()
            page.evaluate(f"{axe}; null")
            for scheme in ("light", "dark"):
                page.emulate_media(color_scheme=scheme)
                page.evaluate(SETTLED)
                found[name, scheme] = page.evaluate(SERIOUS)

    assert {("label", "light"), ("scorecard", "dark"), ("edit_card", "dark")} <= found.keys()
    assert {key: violations for key, violations in found.items() if violations} == {}

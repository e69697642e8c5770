"""Choosing each kind of design on its page."""

import pytest

from tests.support.designed import erring, import_pool, store
from tests.support.scored import read, words

POOL = range(1, 101)


@pytest.mark.parametrize(
    ("by", "fields", "stratum"),
    [
        ("confidence", {}, "Confidence 0 to 0.1 10 10.0%"),
        ("label", {"oversample": "Security, outage", "factor": 3}, "security 5 5.0%"),
        ("keywords", {"keywords": "7, 8", "factor": 3}, "The rule matches 2 2.0%"),
        ("slice", {"column": "channel", "oversample": "", "factor": 3, "candidate": ""}, "chat 10 10.0%"),
    ],
)
def test_a_preview_draws_nothing_and_starting_leads_to_the_design(team, by, fields, stratum):
    import_pool(team, POOL)
    model = store(team, erring(POOL, range(1, 6)), confidence=lambda key: key / 100)
    client, address = team.client(team.lead), f"{team.url('new_design')}?by={by}"
    form = {"candidate": model.pk, "overlap": 2} | fields

    assert stratum in words(client.post(address, form).text.replace("</t", " </t"))
    assert "must be sampled" in client.post(address, form | {"start": "", "size": 3}).text
    assert not team.project.rounds.exists()
    assert client.post(address, form | {"start": "", "size": 50}).url == team.url("design", 1)
    assert "Labeling has yet to close on 50 tickets" in read(team, team.lead, "design", 1)


def test_without_predictions_the_page_says_what_to_add(team):
    assert "those of both candidates" in read(team, team.lead, "new_design")
    assert "It needs a slice column" in read(team, team.lead, "new_design", by="slice")

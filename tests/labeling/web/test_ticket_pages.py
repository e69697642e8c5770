import pytest

from labeling.actions.ticket_import import choose_columns


@pytest.fixture
def mixed(team):
    """Ticket 1 is settled, 2 disputed, 3 half labeled and 4 not labeled. All have a hidden guess."""
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "guess": "needle", "plan": "gold"} for n in range(1, 4)])
    choose_columns(team.lead, team.project, [team.project.columns.get(name="plan").pk], [])
    team.start_round()
    for lease in team.leases(team.a):
        team.submit(team.a, lease, "billing", note="first-note")
    for lease in team.leases(team.b):
        if mark := {"Ticket 1": "billing", "Ticket 2": "outage"}.get(lease.ticket.text):
            team.submit(team.b, lease, mark)
    team.import_tickets([{"id": 4, "text": "Écran <b>noir</b>", "guess": "needle", "plan": "gold"}])
    return team


def listed(team, **query):
    return [row.key for row in team.client(team.lead).get(team.url("tickets"), query).context["rows"]]


@pytest.mark.parametrize(
    ("query", "keys"),
    [
        ({}, ["1", "2", "3", "4"]),
        ({"words": "éCRAN"}, ["4"]),
        ({"words": "ticket 2"}, ["2"]),
        ({"standing": "labeling"}, ["3"]),
        ({"standing": "disputed"}, ["2"]),
        ({"standing": "unlabeled"}, ["4"]),
        ({"label": "0:billing"}, ["1"]),
        ({"column": "plan", "value": "gold"}, ["1", "2", "3", "4"]),
        ({"column": "guess", "value": "needle"}, ["1"]),
        ({"question": "queue", "first": "billing", "second": "billing"}, ["1"]),
    ],
)
def test_filters_find_only_what_the_lead_may_see(mixed, query, keys):
    assert listed(mixed, **query) == keys


@pytest.mark.parametrize(
    ("key", "seen"), [(1, {"needle", "first-note", "agent-a"}), (2, {"first-note"}), (3, set()), (4, set())]
)
def test_a_tickets_page_shows_judgments_once_closed_and_the_rest_once_settled(mixed, key, seen):
    text = mixed.client(mixed.lead).get(mixed.url("ticket", mixed.ticket(key).pk)).text

    assert {secret for secret in ("needle", "first-note", "agent-a") if secret in text} == seen
    assert "gold</dd>" in text


def test_a_lead_who_only_browsed_open_tickets_may_still_label_them(team):
    team.import_tickets(2)
    team.settle({1: "billing"}, final="rule")

    assert listed(team) == ["1", "2"]

    team.start_round()
    assert list(team.label(team.lead, "billing")) == ["Ticket 2"]


def test_lineage_runs_from_judgments_through_the_decision_to_the_gold_set(mixed):
    mixed.decide(2, "outage", cause="gap", note="The card is silent.")
    mixed.freeze(dev_share=0)

    steps = mixed.client(mixed.lead).get(mixed.url("ticket", mixed.ticket(2).pk)).context["lineage"]

    assert [(step.what, step.who, step.labels) for step in steps] == [
        ("Judged in round 1", "agent-a", ("Billing",)),
        ("Judged in round 1", "agent-b", ("Outage",)),
        ("Decided", "lead", ("Outage",)),
        ("Frozen in v1", "", ("Outage",)),
    ]


@pytest.mark.parametrize("few", [1, 2, 3])
def test_a_part_of_a_gold_set_is_listed_whether_it_has_few_tickets_or_many(mixed, monkeypatch, few):
    monkeypatch.setattr("labeling.queries.ticket_list._FEW", few)
    mixed.decide(2, "outage")
    mixed.freeze(dev_share=0)

    parts = {part: listed(mixed, gold_set=1, part=part) for part in ("test", "dev", "adjudicated")}

    assert parts == {"test": ["1", "2"], "dev": [], "adjudicated": ["2"]}


def test_a_tickets_markup_stays_text(mixed):
    assert "&lt;b&gt;noir" in mixed.client(mixed.lead).get(mixed.url("tickets")).text


@pytest.mark.parametrize("nearest", [20, 49, 50, 51, 1000])
def test_pages_of_the_list_cover_every_ticket_once(team, monkeypatch, nearest):
    monkeypatch.setattr("labeling.queries.ticket_list._NEAREST", nearest)
    team.import_tickets(101)
    keys, after = [], 0

    while after is not None:
        context = team.client(team.lead).get(team.url("tickets"), {"after": after}).context
        keys += [row.key for row in context["rows"]]
        after = context["next"]

    assert keys == [str(n) for n in range(1, 102)]


def test_the_filters_keep_what_was_chosen_and_a_bad_one_is_named_and_left_out(mixed):
    page = mixed.client(mixed.lead).get(
        mixed.url("tickets"), {"words": '"><b>', "standing": "settled", "last_day": "x"}
    )

    assert 'value="&quot;&gt;&lt;b&gt;"' in page.text
    assert '<option value="settled" selected>' in page.text
    assert "Enter a valid date." in page.text

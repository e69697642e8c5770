import copy

import pytest

from labeling.actions.cards import add_example, discard_draft, publish_card, publish_draft, save_draft
from labeling.card import Card
from labeling.queries.cards import affected_tickets, current_card
from labeling.queries.drafts import draft_card
from labeling.queries.gold_sets import verified_rows
from labeling.queries.populations import Population
from tests.support.team import CARD, URGENCY
from workspace.errors import Conflict, Forbidden, Invalid

BOTH = ["billing", "outage"]


def card(precedence=("security", "outage", "billing"), *, more=(), tiebreaks=(), **changed):
    """The team's card with only the labels in `precedence`, and these fields of them changed."""
    data = copy.deepcopy(CARD)
    [queue] = data["questions"]
    labels = [label | changed.get(label["key"], {}) for label in queue["labels"]]
    labels += [{"key": key} for key in precedence if key not in queue["precedence"]]
    queue |= {"labels": [each for each in labels if each["key"] in precedence], "precedence": precedence}
    return Card.from_data(data | {"questions": [queue | {"tiebreaks": tiebreaks}, *more]})


def publish(team, new, **merges):
    return publish_card(team.lead, team.project, new, {"queue": merges} if merges else None)


def judge(team, *pairs, **options):
    """Ticket n gets the nth pair of marks."""
    team.import_tickets(len(pairs))
    team.start_round(**options)
    for side, agent in enumerate((team.a, team.b)):
        team.label(agent, lambda text, side=side: pairs[int(text.split()[1]) - 1][side])


def results(team):
    return [(each.status, each.labels.get("queue")) for each in team.project.results.order_by("ticket__key")]


@pytest.fixture
def labeled(team):
    judge(team, (BOTH, BOTH), (BOTH, "billing"), (BOTH, "outage"), ("billing", "outage"))
    team.decide(4, BOTH)
    team.import_tickets(5)
    team.settle({5: "outage"})
    return team


AS_LABELED = [
    ("agreed", "outage"),
    ("differ", None),
    ("agreed", "outage"),
    ("adjudicated", "outage"),
    ("human", "outage"),
]


def test_renaming_a_label_touches_no_result_and_no_frozen_set(labeled):
    gold = labeled.freeze(agreed_only=True)
    digest, before = gold.digest, list(labeled.project.results.order_by("pk").values())
    publish(labeled, card(outage={"name": "Downtime"}))
    gold = labeled.project.gold_sets.get()
    assert list(labeled.project.results.order_by("pk").values()) == before
    assert (gold.digest, gold.card.card.question("queue").titles["outage"]) == (digest, "Outage")
    assert {row.labels["queue"] for row in verified_rows(gold)} == {"outage"}


def test_reordering_derives_every_kind_of_result_again_and_can_be_undone(labeled):
    publish(labeled, card(["security", "billing", "outage"]))
    assert results(labeled) == [
        ("agreed", "billing"),
        ("agreed", "billing"),
        ("differ", None),
        ("adjudicated", "billing"),
        ("human", "outage"),
    ]
    publish(labeled, card())
    assert results(labeled) == AS_LABELED


def test_merging_settles_disputes_between_the_merged_labels_and_makes_their_issues_one(labeled):
    publish(labeled, card(["security", "billing"]), outage="billing")
    assert results(labeled) == [*[("agreed", "billing")] * 3, ("adjudicated", "billing"), ("human", "billing")]
    assert [result.several for result in labeled.project.results.all()] == [[]] * 5


def test_merges_are_followed_through_several_versions_even_when_a_key_returns(labeled):
    publish(labeled, card(["security", "billing"]), outage="billing")
    publish(labeled, card(["security", "money"]), billing="money")
    publish(labeled, card(["outage", "security", "money"]))
    assert {label for _, label in results(labeled)} == {"money"}


def test_a_label_in_use_cannot_be_removed_without_a_successor_but_an_unused_one_can(labeled):
    with pytest.raises(Invalid, match="in use") as refusal:
        publish(labeled, card(["security", "outage"]))
    assert [str(problem) for problem in refusal.value.problems] == ["“Billing” of “queue”"]
    assert publish(labeled, card(["outage", "billing"])).number == 2
    assert results(labeled) == AS_LABELED


@pytest.mark.parametrize("merges", [{"outage": "nothing"}, {"billing": "security"}, {"never": "billing"}])
def test_a_merge_leads_from_a_removed_label_to_a_kept_one(team, merges):
    with pytest.raises(Invalid):
        publish(team, card(["security", "billing"]), **merges)


def test_adding_a_question_and_removing_it_again_loses_nothing(labeled):
    publish(labeled, card(more=[URGENCY]))
    assert [status for status, _ in results(labeled)] == ["incomplete", "differ", *["incomplete"] * 3]
    publish(labeled, card())
    assert results(labeled) == AS_LABELED


def test_a_changed_definition_affects_the_tickets_where_an_agent_or_a_lead_marked_that_label(team):
    judge(team, ("billing", "billing"), (BOTH, "outage"), ("outage", "security"), ("outage", "outage"))
    team.decide(3, "billing", note="It is about an invoice.")
    publish(team, card(billing={"definition": "Invoices only."}, outage={"name": "Downtime"}))
    assert sorted(affected_tickets(team.project, 2).values_list("key", flat=True)) == ["1", "2", "3"]

    team.start_round(population=Population(affected_by=2))
    assert not affected_tickets(team.project, 2).exists()


def test_a_new_tiebreak_affects_both_of_its_labels(team):
    judge(team, ("billing", "billing"), ("outage", "outage"), ("security", "security"))
    publish(team, card(tiebreaks=[{"between": ["security", "billing"], "rule": "Theft is security."}]))
    assert sorted(affected_tickets(team.project, 2).values_list("key", flat=True)) == ["1", "3"]


def test_a_pilot_ticket_becomes_an_example_on_the_draft_only(team):
    judge(team, ("billing", "billing"), pilot=True, agents_only=True)
    add_example(team.lead, team.project, team.ticket(1).pk)
    assert draft_card(team.project) == card(billing={"examples": ["Ticket 1"]})
    assert current_card(team.project).card == card()


def test_an_example_needs_its_label_on_the_draft(team):
    judge(team, ("billing", "billing"), pilot=True, agents_only=True)
    save_draft(team.lead, team.project, card(["security", "outage"]), card().digest())
    with pytest.raises(Conflict, match="no longer has"):
        add_example(team.lead, team.project, team.ticket(1).pk)


def test_examples_come_from_dev_and_never_from_test_or_unfrozen_tickets(team):
    team.import_tickets(20)
    team.settle(dict.fromkeys(range(1, 21), "billing"))
    with pytest.raises(Conflict, match="only from pilots and from dev"):
        add_example(team.lead, team.project, team.ticket(1).pk)
    gold = team.freeze(dev_share=0.5)
    dev, test = (gold.tickets.filter(split=split).first() for split in ("dev", "test"))
    add_example(team.lead, team.project, dev.ticket_id)
    with pytest.raises(Conflict, match="only from pilots and from dev"):
        add_example(team.lead, team.project, test.ticket_id)
    with pytest.raises(Invalid, match="text of a test ticket") as refusal:
        publish(team, card(billing={"examples": [dev.text, test.text.upper()]}))
    assert [str(problem) for problem in refusal.value.problems] == ["Example 2 of Billing"]


def test_a_lead_cannot_save_publish_or_discard_over_a_draft_that_they_have_not_seen(team):
    other, seen = team.add("second", "lead"), card().digest()
    theirs, mine = card(billing={"name": "Money"}), card(billing={"name": "Invoices"})
    save_draft(other, team.project, theirs, seen)
    with pytest.raises(Conflict):
        save_draft(team.lead, team.project, mine, seen)
    with pytest.raises(Conflict):
        publish_draft(team.lead, team.project, mine.digest(), {})
    with pytest.raises(Conflict):
        discard_draft(team.lead, team.project, mine.digest())
    assert draft_card(team.project) == theirs


def test_a_refused_publication_keeps_the_draft(labeled):
    draft = card(["security", "outage"])
    save_draft(labeled.lead, labeled.project, draft, card().digest())
    with pytest.raises(Invalid):
        publish_draft(labeled.lead, labeled.project, draft.digest(), {})
    assert draft_card(labeled.project) == draft


def test_an_agent_can_neither_draft_nor_publish(team):
    new = card(billing={"name": "Money"})
    with pytest.raises(Forbidden):
        save_draft(team.a, team.project, new, card().digest())
    with pytest.raises(Forbidden):
        publish_card(team.a, team.project, new)

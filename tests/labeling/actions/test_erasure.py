import pytest

from labeling.actions import erasure
from labeling.actions.cards import publish_card
from labeling.card import Card
from labeling.goldset.verify import read_folder
from labeling.models import Judgment, Ticket
from labeling.queries import erasure_scope
from labeling.queries.disputes import open_disputes
from labeling.queries.erased import erasure_check
from labeling.queries.rounds import round_progress
from tests.support import challenges
from tests.support.erasing import erase
from tests.support.exports import exported, quoting
from tests.support.scored import floor, frozen, predicted
from tests.support.team import CARD, Team
from workspace.errors import Conflict, Forbidden, Invalid, Refusal


def stored(key):
    return Ticket.with_staged.get(key=key)


def test_a_set_keeps_its_digest_when_a_ticket_its_slice_and_its_example_are_erased(team, tmp_path):
    publish_card(team.lead, team.project, quoting("ticket  2", "Paid twice"))
    gold = frozen(team, ["billing"] * 3, channels=["chat", "fax", "chat"])

    erase(team, 1, 2)

    export = read_folder(exported(team, gold, tmp_path))
    assert (export.manifest["digest"], "digest_after_erasure" in export.manifest) == (gold.digest, False)
    assert [(row.text, row.slices["channel"], bool(row.erased)) for row in export.rows] == [
        ("", "chat", True),
        ("", "(erased 1.1)", True),
        ("Ticket 3", "chat", False),
    ]
    assert export.card.questions[0].labels[0].examples == ("Paid twice",)


def test_a_value_stays_only_while_another_ticket_has_it_and_never_in_a_personal_column(team):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "Email": "a@b.org", "plan": "gold"} for n in (1, 2)])

    erase(team, 1)
    assert stored(1).columns == {"Email": "(erased)", "plan": "gold"}
    erase(team, 2)

    assert stored(1).columns == {"Email": "(erased)", "plan": "(erased 2.2)"}
    assert stored(2).columns == {"Email": "(erased 2.1)", "plan": "(erased 2.2)"}


def test_an_open_round_finishes_without_its_erased_tickets(team):
    team.import_tickets(8)
    team.start_round()
    judged, held = team.leases(team.a)[:2]
    team.submit(team.a, judged, "billing", note="A quote")
    leased = {lease.ticket.text for lease in team.leases(team.a)} | {judged.ticket.text}
    untouched = team.project.tickets.exclude(text__in=leased).first()

    erase(team, judged.ticket.text[-1], held.ticket.text[-1], untouched.key)

    for lease in (judged, held):
        with pytest.raises(Conflict):
            team.submit(team.a, lease, "billing", note="A quote")
    assert [len(team.label(agent, "billing")) for agent in (team.a, team.b)] == [5, 5]
    assert (round_progress(team.project)[0].open, Judgment.objects.exclude(note="").count()) == (0, 0)
    with pytest.raises(Conflict, match="No ticket is left"):
        team.start_round()
    facts = team.freeze(dev_share=0).facts
    assert (facts["test"], facts["left_out"]["unlabeled"], facts["left_out"]["erased"]) == (5, 0, 3)


def test_a_challenge_is_completed_around_tickets_that_were_erased_in_the_middle(team, tmp_path):
    round = challenges.challenge(team, challenges.scored(team, ["billing"] * 6, ["outage"] * 3 + ["billing"] * 3))
    challenges.judge(team, ["outage"] * 6, team.a)

    erase(team, 1, 4)

    challenges.judge(team, ["outage"] * 6, team.b)
    assert team.client(team.lead).get(team.url("challenge", round.number)).status_code == 200
    corrected, _ = challenges.correct(team, round)
    rows = read_folder(exported(team, corrected, tmp_path)).rows
    assert [(row.key, row.labels["queue"]) for row in rows if row.erased] == [("1", "billing"), ("4", "billing")]
    assert [row.labels["queue"] for row in rows if not row.erased] == ["outage"] * 4


def test_an_erased_dispute_does_not_hold_up_a_freeze(team):
    team.import_tickets(2)
    team.start_round()
    team.label(team.a, "billing")
    team.label(team.b, lambda text: "outage" if text == "Ticket 1" else "billing")

    erase(team, 1)

    assert team.freeze().facts["test"] + team.project.gold_sets.get().facts["dev"] == 1


def test_a_new_precedence_makes_no_dispute_of_an_erased_ticket(team):
    team.import_tickets(1)
    team.start_round()
    team.label(team.a, "outage")
    team.label(team.b, ["outage", "billing"])
    team.freeze(dev_share=0)
    erase(team, 1)

    question = CARD["questions"][0] | {"precedence": ["billing", "outage", "security"]}
    publish_card(team.lead, team.project, Card.from_data(CARD | {"questions": [question]}))

    assert not open_disputes(team.project).exists()


def test_erasing_a_candidates_mistakes_buys_no_pass(team):
    gold, answers = frozen(team, ["billing", "outage"] * 20 + ["security"] * 20), ["billing", "outage"] * 30
    assert team.evaluate(gold, floor(0.85), predicted(answers)).verdict == "FAIL"

    erase(team, *range(41, 61))

    later = team.freeze("v2", dev_share=0)
    assert (later.facts["test"], later.facts["left_out"]["unlabeled"]) == (60, 0)
    for each in (team.project.gold_sets.get(name="v1"), later):
        run = team.evaluate(each, floor(0.85), predicted(answers))
        assert (run.verdict, run.scorecard["caveats"]) == ("FAIL", [])


def test_erased_tickets_leave_later_versions_unless_their_test_was_used(team):
    frozen(team, ["billing"] * 3)

    erase(team, 1)

    assert [row.key for row in team.freeze("v2", dev_share=0).tickets.order_by("key")] == ["2", "3"]


def test_a_criterion_on_a_slice_that_erased_tickets_have_left_cannot_pass(team):
    truth = ["billing", "outage"] * 30
    gold, answers = frozen(team, truth), predicted([*["security"] * 20, *truth[20:]])
    plan = {"criteria": [{"metric": "accuracy", "slice": "channel=mail", "at_least": 0.85}]}

    erase(team, *range(1, 21), personal=["channel"])

    run = team.evaluate(gold, plan, answers)
    assert (run.scorecard["criteria"][0]["verdict"], run.verdict) == ("PASS", "INCONCLUSIVE")


def test_another_tickets_example_and_a_time_stay(team):
    footer, sent = "Sent from my phone, so please excuse any typing mistakes.", "2021-09-30 17:20"
    team.import_tickets([{"id": 1, "text": f"I am Ana. {footer}", "seen": sent}, {"id": 2, "text": f"Hi. {footer}"}])
    publish_card(team.lead, team.project, quoting(f"Hi. {footer}", f"Ana says: {footer}"))

    erase(team, 1, personal=["seen"])

    assert team.project.cards.latest("number").card.questions[0].labels[0].examples == (f"Hi. {footer}",)
    assert stored(1).columns == {"seen": sent}


def test_an_erased_ticket_is_not_imported_again(team):
    team.import_tickets(2)
    erase(team, 1)

    for rows in ([{"id": 1, "text": "Ticket 1"}], [{"id": "new", "text": "ticket 1"}]):
        with pytest.raises(Refusal) as refused:
            team.import_tickets(rows)
        assert "was erased" in str(refused.value.problems[0])
    assert team.project.tickets.count() == 1


def test_an_erased_ticket_is_known_again_by_its_id_or_its_own_text(team):
    texts = {1: "My card was stolen", 2: "Thanks", 3: "thanks"}
    team.import_tickets([{"id": key, "subject": "Help", "text": text} for key, text in texts.items()])

    erase(team, 1, 2)

    known = erasure_check(team.project)
    asked = [("2", "", "Other"), ("9", "", "my card  was STOLEN"), ("9", "Help", "Thanks"), ("9", "", "Other")]
    assert [known(*each) for each in asked] == [True, True, False, False]
    assert not erasure_check(Team(name="other").project)("1", "Help", texts[1])


def test_identical_texts_go_only_on_request(team):
    team.import_tickets([{"id": n, "text": text} for n, text in enumerate(["Hi", "hi", "Bye", "bye"])])

    assert (erase(team, 0)["tickets"], erase(team, 2, identical=True)["tickets"]) == (1, 2)
    assert [ticket.key for ticket in team.project.tickets.all()] == ["1"]


def test_what_finds_nothing_or_too_much_is_refused_whole(team, monkeypatch):
    team.import_tickets([{"id": n, "text": f"Ticket {n}", "plan": "gold"} for n in range(3)])
    monkeypatch.setattr(erasure_scope, "MOST_AT_ONCE", 2)

    for values, column, cause in [
        ((1, 77), "", "No ticket has this as its id"),
        (("silver",), "plan", "No ticket has this as its “plan”"),
        (("gold",), "tier", "no column “tier”"),
        ((" ",), "plan", "Give the ids"),
        (("gold",), "plan", "At most 2"),
    ]:
        with pytest.raises(Invalid, match=cause):
            erase(team, *values, column=column)
    with pytest.raises(Forbidden):
        erasure.plan_erasure(team.add("engineer", "engineer"), team.project, erasure_scope.Wanted(["1"]), None)
    assert team.project.tickets.count() == 3


def test_another_project_keeps_the_same_ticket(team):
    other = Team(name="other")
    for each in (team, other):
        frozen(each, ["billing"])

    erase(team, 1)

    assert (other.ticket(1).text, other.project.gold_sets.get().tickets.get().text) == ("Ticket 1", "Ticket 1")


def test_a_worker_that_dies_before_the_files_are_cleared_leaves_one_erasure(team, monkeypatch):
    team.import_tickets(2)
    outcomes = iter([False, True])
    monkeypatch.setattr(erasure, "purge_deleted_rows", lambda: next(outcomes) or 1 / 0)

    result = erase(team, 1)

    assert (result["tickets"], result["purged"], team.project.erasures.count()) == (1, True, 1)

import pytest

from labeling.models import Judgment
from tests.support.team import TWO_QUESTIONS, Team
from workspace.errors import Conflict, Invalid


def counts(result):
    return result["imported"], result["skipped"], result["rejected"]


def judgments(*rows):
    return [dict(zip(("id", "rater", "label"), row, strict=True)) for row in rows]


def statuses(team):
    return dict(team.project.results.values_list("ticket__key", "status"))


def test_the_same_tickets_twice_add_nothing(team):
    assert counts(team.import_tickets(3)) == (3, 0, 0)

    again = team.import_tickets(4)

    assert counts(again) == (1, 3, 0)
    assert "3 already present." in again["notes"]


def test_a_changed_text_is_a_conflict_and_changes_nothing(team):
    team.import_tickets(1)

    with pytest.raises(Conflict) as refusal:
        team.import_tickets([{"id": 9, "text": "New"}, {"id": 1, "text": "Another text"}])

    assert [problem.row for problem in refusal.value.problems] == [3]
    assert refusal.value.facts == {"rows": 2, "good": 1, "rejected": 1}
    assert list(team.project.tickets.values_list("key", "text")) == [("1", "Ticket 1")]


def test_a_header_in_another_letter_case_is_the_same_column(team):
    team.import_tickets([{"id": 1, "text": "One", "Channel": "chat"}])

    team.import_tickets([{"id": 2, "text": "Two", "CHANNEL": "mail"}], slices=("channel",))

    assert team.ticket(2).columns == {"Channel": "mail"}
    assert list(team.project.columns.values_list("name", "sliced")) == [("Channel", True)]


def test_stored_tickets_gain_new_columns_and_keep_their_values(team):
    team.import_tickets([{"id": 1, "text": "Hi", "status": "open"}])

    team.import_tickets([{"id": 1, "text": "Hi", "status": "closed", "Channel": "chat"}], slices=("channel",))

    assert team.ticket(1).columns == {"status": "open", "channel": "chat"}
    assert list(team.project.columns.values_list("name", "shown", "sliced")) == [
        ("status", False, False),
        ("channel", False, True),
    ]


@pytest.mark.parametrize(
    "text", ["x" * 200_000, "back\\slash\ttab\nline \\N", "无法登录 🙂", "NA", "'; DROP TABLE x; %s"], ids=len
)
def test_a_text_is_stored_exactly(team, text):
    team.import_tickets([{"id": "007", "text": text, "note": text}])

    assert (team.ticket("007").text, team.ticket("007").columns) == (text, {"note": text})


def test_imported_judgments_are_promoted_or_disputed(team):
    team.import_tickets(4)
    rows = judgments(
        *[(1, "r1", "billing"), (1, "r2", " BILLING "), (2, "r1", "billing"), (2, "r2", "outage")],
        *[(3, "r1", "billing"), (3, "r2", "")],
    )

    assert counts(team.import_labels(rows)) == (5, 1, 0)
    assert counts(team.import_labels(rows)) == (0, 6, 0)
    assert statuses(team) == {"1": "agreed", "2": "differ", "3": "alone"}


def test_each_rater_may_come_in_a_file_of_their_own(team):
    team.import_tickets(3)
    team.import_labels(judgments((1, "r1", "billing"), (2, "r1", "billing"), (3, "r1", "billing")))
    team.decide(3, "billing", cause="confirmed")

    team.import_labels(judgments((1, "r2", "billing"), (2, "r2", "outage"), (3, "r2", "outage")))

    assert statuses(team) == {"1": "agreed", "2": "differ", "3": "adjudicated"}


@pytest.mark.parametrize(
    ("row", "error", "cause"),
    [
        ((99, "r1", "billing"), Invalid, "No ticket has the id “99”"),
        ((1, "r1", "outage"), Conflict, "already gave"),
        ((3, "r1", "outage"), Conflict, "is in round 1"),
        ((2, "r2", "biling"), Invalid, "biling"),
    ],
)
def test_a_bad_labels_file_names_row_and_cause_and_changes_nothing(team, row, error, cause):
    team.import_tickets(3)
    team.import_labels(judgments((1, "r1", "billing"), (2, "r1", "billing")))
    team.start_round()

    with pytest.raises(error) as refusal:
        team.import_labels(judgments((1, "r2", "billing"), row))

    (problem,) = refusal.value.problems
    assert problem.row == 3
    assert cause in problem.message
    assert Judgment.objects.count() == 2


def test_final_labels_supersede_results_and_leave_the_judgments(team):
    team.import_tickets(2)
    team.import_labels(judgments((1, "r1", "billing"), (1, "r2", "outage")))

    assert counts(team.settle({1: "security", 2: "billing"})) == (2, 0, 0)
    assert counts(team.settle({1: "security", 2: "outage"})) == (1, 1, 0)
    assert statuses(team) == {"1": "human", "2": "human"}
    assert (team.ticket(2).result.labels, Judgment.objects.count()) == ({"queue": "outage"}, 2)


@pytest.mark.django_db
def test_a_ticket_is_settled_once_every_question_is_and_keeps_its_weakest_source():
    team = Team(TWO_QUESTIONS)
    team.import_tickets(1)

    team.import_labels([{"id": 1, "question": "urgency", "label": "low"}], final="rule")
    assert statuses(team) == {"1": "incomplete"}
    team.import_labels([{"id": 1, "question": "queue", "label": "billing"}], final="human")

    assert statuses(team) == {"1": "rule"}
    assert team.ticket(1).result.labels == {"queue": "billing", "urgency": "low"}


@pytest.mark.django_db
def test_raters_may_answer_each_question_in_another_file():
    team = Team(TWO_QUESTIONS)
    team.import_tickets(1)

    for question, label in (("queue", "billing"), ("urgency", "low")):
        team.import_labels([{"id": 1, "rater": rater, "question": question, "label": label} for rater in ("r1", "r2")])

    assert statuses(team) == {"1": "agreed"}
    assert [j.labels for j in Judgment.objects.all()] == [{"queue": "billing", "urgency": "low"}] * 2


def test_a_raters_name_in_another_letter_case_is_the_same_rater(team):
    team.import_tickets(1)
    team.import_labels(judgments((1, "r1", "billing")))

    assert counts(team.import_labels(judgments((1, "R1", "billing")))) == (0, 1, 0)
    assert statuses(team) == {"1": "alone"}


@pytest.mark.parametrize("column", ["gold.label", "a=b"])
def test_a_column_that_no_criterion_could_name_is_refused_as_a_slice(team, column):
    with pytest.raises(Invalid, match="cannot be a slice"):
        team.import_tickets([{"id": 1, "text": "Hi", column: "x"}], slices=(column,))

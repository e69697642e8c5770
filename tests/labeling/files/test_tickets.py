import csv
from datetime import UTC, datetime

import pytest

from labeling.files.tickets import ColumnChoice, TicketRow, ticket_table, tickets_in
from workspace.errors import Invalid


def read(content, **choice):
    choice = ColumnChoice(**choice)
    file = tickets_in(ticket_table(content.encode(), "tickets.csv", choice), choice)
    file.table.refuse_bad_rows()
    return file


def refusal(content, **choice):
    with pytest.raises(Invalid) as caught:
        read(content, **choice)
    return caught.value


@pytest.mark.parametrize(
    "content",
    [
        "March\n\n ID ,Subject,Text,Date\n7,Login,Locked out,2021-09-30 17:20",
        "Ticket ID,Subject,Description,Created time\n7,Login,Locked out,2021-09-30 05:20:00 PM",
        "Summary,Issue id,Issue key,Created,Description\nLogin,1001,7,30/Sep/21 17:20,Locked out",
        '{"id": 7, "subject": "Login", "description": "Locked out", "created_at": "2021-09-30T17:20:00Z"}',
    ],
)
def test_the_usual_helpdesk_headers_are_recognised(content):
    assert read(content).rows[0][1:5] == ("7", "Login", "Locked out", datetime(2021, 9, 30, 17, 20, tzinfo=UTC))


def test_chosen_columns_win_over_guesses_and_the_rest_are_kept():
    file = read("Nr,Frage,text, Plan ,Note\n1,Hilfe,other, pro ,", id="nr", text="Frage", slices=("plan",))
    assert file.rows == [TicketRow(2, "1", "", "Hilfe", None, {"text": "other", "Plan": "pro"})]
    assert (file.columns, file.found.slices) == (["text", "Plan", "Note"], ("Plan",))


def test_an_exports_slices_come_back_under_their_own_names():
    file = read('{"id": "1", "text": "a", "slices": {"plan": "pro"}}', slices=("plan",))
    assert file.rows[0].columns == {"plan": "pro"}


def test_a_column_that_the_file_lacks_is_refused_with_those_it_has():
    assert "no column “tier”. Its columns are “id”, “text”." in refusal("id,text\n1,a", slices=("tier",)).message
    assert "--text" in refusal("id,Frage\n1,a").message


def test_a_subject_alone_becomes_the_text_and_the_user_is_told():
    file = read("Id,Subject\n1,Locked out")
    assert (file.rows[0].subject, file.rows[0].text) == ("", "Locked out")
    assert "Only a subject" in file.table.notes[0]


def test_ids_and_texts_are_never_interpreted():
    file = read("id,text\n007,NA\n 7 ,None\n9007199254740993,<div id=app>\nnull,=1+1\nnan,")
    assert [row.key for row in file.rows] == ["007", "7", "9007199254740993", "null", "nan"]
    assert [row.text for row in file.rows] == ["NA", "None", "<div id=app>", "=1+1", ""]


def test_repeated_headers_lose_no_value():
    assert read("id,text,Labels,Labels\n1,a,ui,crash").rows[0].columns == {"Labels": "ui", "Labels (2)": "crash"}


def test_an_identical_row_is_counted_and_dropped():
    file = read("id,text\n1,a\n2,a\n1,a")
    assert ([row.row for row in file.rows], file.repeats) == ([2, 3], 1)


def test_all_bad_rows_are_reported_at_once():
    error = refusal(f"id,text,date\n1,a,2024-01-31\n1,b,\n,c,\n{'9' * 256},d,\n5,e,soon\n6\n1.23457E+15,g,never")
    causes = ["rows 2 and 3 with different content", "id is empty", "255", "“soon”", "cut short", "“never”", "rounded"]
    assert [problem.row for problem in error.problems] == [3, 4, 5, 6, 7, 8, 8]
    assert all(cause in problem.message for cause, problem in zip(causes, error.problems, strict=True))
    assert error.facts == {"rejected": 7}


def test_made_ids_survive_reordering_and_new_rows():
    def by_id(content):
        return {row.key: (row.text, row.columns) for row in read(content).rows}

    first = by_id("text,plan\nThanks,pro\nHelp,pro\nThanks,free")
    later = by_id("text,plan\nNew,pro\nThanks,free\nHelp,pro\nThanks,pro\nHelp,pro")
    assert (len(first), len(later)) == (3, 5)
    assert first.items() <= later.items()


def test_made_ids_say_nothing_about_hidden_columns():
    assert read("text,queue\nHelp,billing").rows[0].key == read("text,queue\nHelp,outage").rows[0].key


def test_a_row_with_neither_id_nor_text_is_refused():
    assert [problem.row for problem in refusal("text,plan\nHelp,pro\n,free").problems] == [3]


@pytest.mark.parametrize(
    "written",
    [
        "2024-03-25T19:35:00+05:30",
        "2024-03-25 09:05:00 -0500",
        "2024-03-25 14:05:00 UTC",
        "2024/03/25 14:05",
        "25.03.2024 14:05",
        "3/25/24 2:05 PM",
        "25/Mar/24 2:05 pm",
        "March 25th, 2024 at 7:05 a.m. PDT",
        "Mon, 25 Mar 2024 15:05:00 +0100",
        "45376.586805556",
        "1711375500",
        "1711375500000",
    ],
)
def test_a_date_is_read_in_utc_however_it_is_written(written):
    created = read(f"id;text;date\n1;a;{written}").rows[0].created
    assert created.isoformat() == "2024-03-25T14:05:00+00:00"


def test_dates_that_fit_both_orders_are_asked_about():
    content = "id,text,date\n1,a,01/01/2024\n2,b,02/03/2024"
    error = refusal(content)
    assert (error.facts["ask"], error.problems[0].row) == ("date_order", 3)
    assert "--date-order" in error.message
    assert read(content, date_order="day-first").rows[1].created.month == 3
    assert read(content, date_order="month-first").rows[1].created.month == 2


@pytest.mark.parametrize(("telling", "month"), [("13/01/2024", 3), ("01/13/2024", 2)])
def test_one_date_settles_the_order_for_the_column(telling, month):
    assert read(f"id,text,date\n1,a,02/03/2024\n2,b,{telling}").rows[0].created.month == month


def test_mixed_date_orders_are_refused():
    assert refusal("id,text,date\n1,a,13/01/2024\n2,b,01/13/2024").facts == {"rejected": 1}


def test_a_guessed_date_column_without_dates_is_an_ordinary_column():
    assert read("id,text,created\n1,a,by phone").rows[0].columns == {"created": "by phone"}
    assert refusal("id,text,created\n1,a,by phone", date="created").problems[0].row == 2


@pytest.mark.parametrize(("name", "form"), [("jira", "%d/%b/%y %H:%M%z"), ("bugzilla", "%Y-%m-%d %H:%M:%S%z")])
def test_real_tracker_exports_are_read_whole(public_data, name, form):
    path = public_data / f"formats/{name}.csv"
    with path.open(encoding="utf-8") as file:
        expected = list(csv.DictReader(file))
    rows = read(path.read_bytes().decode()).rows
    for row, cells in zip(rows, expected, strict=True):
        assert row[1:4] == (cells["Issue id"], cells["Summary"].strip(), cells["Description"])
        zoned = cells["Created"].removesuffix("+00:00") + "+00:00"
        assert row.created == datetime.strptime(zoned, form).astimezone(UTC)

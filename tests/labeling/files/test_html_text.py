import json

import pytest

from labeling.files.tickets import ColumnChoice, ticket_table, tickets_in


def read(cell, html=True):
    choice = ColumnChoice(html=html)
    return tickets_in(ticket_table(json.dumps({"id": 1, "text": cell}).encode(), "file", choice), choice)


@pytest.mark.parametrize(
    ("cell", "text"),
    [
        ("<div>Hi&nbsp;there,<br>I <b>pa</b>id &amp; left</div><p>Bye</p>", "Hi there,\nI paid & left\n\nBye"),
        ("<style>p {}</style><script>x()</script><p style='display: none'>Hidden</p>Shown", "Shown"),
        ("<table><tr><td>One</td><td>Two</td></tr></table>", "One\nTwo"),
        ('<meta charset="windows-1252"><p>Não</p>', "Não"),
        ("<html><body>Quoted</body></html><div>After</div>", "Quoted\nAfter"),
        ('<p style="margin-top: 9999999999em; padding-left: 9999999999px">Far</p>', "Far"),
        ("No tags:\n1 &lt; 2, /?a=1&copy=2", "No tags:\n1 < 2, /?a=1&copy=2"),
    ],
)
def test_html_becomes_the_text_that_a_reader_sees(cell, text):
    assert read(cell).rows[0].text == text


def test_html_that_the_parser_would_cut_short_is_a_bad_row():
    file = read("Start" + "<div>" * 5000 + "End")

    assert (file.rows, file.table.faults.by_row()) == ([], [(1, "Its HTML is nested too deeply to be read.")])


def test_html_stays_as_typed_unless_asked_and_the_lead_is_told():
    file = read("<p>Help</p>", html=False)

    assert file.rows[0].text == "<p>Help</p>"
    assert "looks like HTML" in file.table.notes[0]
    assert read("Why does <div id=app> break?", html=False).table.notes == []

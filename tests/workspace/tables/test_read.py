import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from workspace.errors import Invalid
from workspace.tables import limits
from workspace.tables.read import read_table


def read(content, filename="file.csv"):
    return read_table(content.encode() if isinstance(content, str) else content, filename, ["id", "text"])


def problems(content):
    with pytest.raises(Invalid) as refusal:
        read(content).refuse_bad_rows()
    return {problem.row: problem.message for problem in refusal.value.problems}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("text", ["Não consigo pagar", "€5 £3", "é charset=windows-1252", "\x1b[31mé\x1b[0m"])
def test_the_usual_encodings_give_the_same_table(encoding, text):
    assert read(f"id\ttext\n1\t{text}\n".encode(encoding)).columns == {"id": ["1"], "text": [text]}


@pytest.mark.parametrize(
    "content",
    [
        'id,text\n1,"Hi, I paid, twice"\n2,Thanks',
        "id;text\n1;Hi, I paid, twice\n2;Thanks\n",
        "id\ttext\r1\tHi, I paid, twice\r2\tThanks\r",
        "sep=;\r\nid;text\r\n1;Hi, I paid, twice\r\n2;Thanks\r\n",
        '"id", "text"\n1, "Hi, I paid, twice"\n2, Thanks\n',
        'Tickets, March\n\n id ,text \n\n1,"Hi, I paid, twice"\n  \n2,Thanks\n,\n',
        'id,text,\n1,"Hi, I paid, twice",\n2,Thanks\n',
        'id,text\n1,"Hi, I paid, twice"\nid,text\n2,Thanks\nTotal,2\n',
        '{"id": 1, "text": "Hi, I paid, twice"}\r\n\r\n{"text": "Thanks", "id": "2"}',
        '[{"id": 1, "text": "Hi, I paid, twice"},\n {"id": 2, "text": "Thanks"}]',
        '{"count": 2, "tickets": [{"id": 1, "text": "Hi, I paid, twice"}, {"id": 2, "text": "Thanks"}]}',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(content):
    assert read(content).columns == {"id": ["1", "2"], "text": ["Hi, I paid, twice", "Thanks"]}


@pytest.mark.parametrize("first", ["\x1b", "©", "“"])
def test_an_unusual_first_character_does_not_change_the_encoding(first):
    assert read(f"{first}\ntext\n€5".encode("cp1252")).columns == {"text": ["€5"]}


def test_rows_that_were_passed_over_are_mentioned():
    assert read("March\nid,text\n1,a\nTotal,\n").notes == [
        "The header is on row 2. The rows above it were not read.",
        "Row 4 holds totals, and was not read.",
    ]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_quoted_cell_keeps_its_lines_and_counts_as_one_row(end):
    table = read('id,text\n1,"first\n\nsecond ""quoted"""\n\n2,b\n'.replace("\n", end))
    assert table.columns["text"] == ['first\n\nsecond "quoted"', "b"]
    assert table.rows == [2, 4]


def test_a_single_column_is_never_split():
    sentences = ["Hi, I paid; twice", '"Never" is what you said', "text"]
    assert read("\n".join(["text", *sentences])).columns == {"text": sentences}


@pytest.mark.parametrize("rest", ["4,d\n", '4,"d, e"\n5,f\n'])
def test_a_quote_that_is_never_closed_is_reported_where_it_opens(rest):
    assert problems('id,text\n1,"a\nb"\n2,"open\n' + rest) == {
        3: "A quote opens in this row (line 4 in a text editor) and is never closed."
    }


def test_every_malformed_row_is_listed_with_its_cause():
    found = problems('id,text\n1\n2,fine\n3,a,b\n4,"a" b\n5,fine')
    assert list(found) == [2, 4, 5]
    assert "cut short" in found[2]
    assert "needs quotes" in found[4]
    assert "follows a closing quote" in found[5]


def test_every_malformed_json_line_is_listed():
    assert list(problems('{"id": 1,}\n{"id": 2}\n\n7\n{"id": 3} {"id": 4}\n{"id": "cut')) == [1, 4, 5, 6]


def test_a_cell_of_200_000_characters_is_read_whole():
    text = "a line, of twenty..\n" * 10_000
    assert read(f'id,text\n1,"{text}"\n2,b').columns["text"] == [text, "b"]


def test_what_cannot_be_stored_is_replaced_and_reported():
    table = read(r'{"id": 1, "text": "a\u0000b \ud83d \ud83d\ude42", "\udc00": "c\r\nd"}')
    assert table.columns == {"id": ["1"], "text": ["a\ufffdb \ufffd 🙂"], "\ufffd": ["c\nd"]}
    assert "Replaced 3 characters" in table.notes[0]


def test_an_accent_reads_the_same_however_it_was_typed():
    assert read("text\nCafe\u0301").columns == {"text": ["Caf\xe9"]}


def test_json_values_become_text_as_they_were_written():
    table = read(
        '{"id": 123456789012345678901, "n": 1.50, "ok": true, "via": {"to": "web"}, "tags": ["a", 1]}\n'
        '{"id": "007", "n": null, "via": null}'
    )
    assert table.columns == {
        "id": ["123456789012345678901", "007"],
        "n": ["1.50", ""],
        "ok": ["true", ""],
        "via.to": ["web", ""],
        "tags": ["a, 1", ""],
    }


def test_a_needed_column_that_stands_twice_is_not_guessed_at():
    with pytest.raises(Invalid, match="several columns named “text”"):
        read("id,text,text\n1,a,b").find(["text"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"id,text\n", "a header but no rows"),
        (b'[{"id": 1},\n{"id": ]', "not valid JSON: line 2"),
        (b"[" * 100_000, "nested more than"),
        (b'{"id": ' * 30 + b"1" + b"}" * 30, "nested more than"),
        (b"id" + b",a" * 6000 + b"\n1", "more than 5,000 columns"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"```csv\nid,text\n1,a\n```", "code fence"),
        (b"id,text\n1,\x81\x8d\xff", "Save it as UTF-8"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(content, cause):
    with pytest.raises(Invalid, match=cause):
        read(content)


@pytest.mark.parametrize(("header", "row"), [("id\n", "1\n"), ("", '{"id": 1}\n')])
def test_the_row_limit_is_exact(monkeypatch, header, row):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert len(read(header + row * 3).rows) == 3
    with pytest.raises(Invalid, match="more than 3 rows"):
        read(header + row * 4)


def test_an_oversized_file_is_refused():
    with pytest.raises(Invalid, match="larger than 512 MB"):
        read(bytes(limits.MAX_FILE_BYTES + 1))


@given(st.lists(st.text('ab ,;\t"\n|é无'), min_size=1), st.sampled_from(",;\t|"))
def test_whatever_the_standard_library_writes_is_read_back(texts, separator):
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    assert read(saved.getvalue()).columns["text"] == texts


@given(st.lists(st.sampled_from([*'{}[]",;:\n\r\t\\\0 1', '"id"', "id", "text", '{"id":', "\\ud83d"])))
def test_any_content_is_either_read_or_refused(pieces):
    try:
        table = read("".join(pieces))
    except Invalid:
        return
    assert all(len(column) == len(table.rows) for column in table.columns.values())


def test_the_csv_spectrum_files_read_as_their_published_json(public_data):
    files = sorted((public_data / "formats/csv-spectrum").glob("*.csv"))
    assert len(files) == 11
    for file in files:
        expected = json.loads(file.with_suffix(".json").read_text("utf-8").replace("\\r\\n", "\\n"))
        columns = read(file.read_bytes()).columns
        assert [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)] == expected


def test_a_key_is_one_column_however_its_accent_was_typed():
    assert read('{"caf\xe9": 1}\n{"cafe\u0301 ": 2}').columns == {"caf\xe9": ["1", "2"]}


def test_a_json_key_that_stands_twice_is_a_bad_row():
    assert problems('{"id": 1}\n{"id": 2, "id": 3}') == {2: "The key “id” is given twice."}


@pytest.mark.parametrize("start", ["id\n1", '{"id": 1}\n{"id": 2}'])
def test_empty_rows_do_not_count_but_cannot_go_on_for_ever(monkeypatch, start):
    monkeypatch.setattr(limits, "MAX_ROWS", 3)
    assert read(start + "\n" * 4).columns["id"][0] == "1"
    with pytest.raises(Invalid, match="more than 3 rows"):
        read(start + "\n" * 200_000)

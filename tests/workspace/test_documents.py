import pytest

from evaluation.plan import Plan
from workspace.documents import Document
from workspace.errors import Invalid


class Memo(Document):
    title: str
    words: tuple[str, ...] = ()
    size: int = 1


@pytest.mark.parametrize(
    ("content", "filename"),
    [
        ("---\r\ntitle: Café €5  # a comment\r\nwords: [a]\r\nsize:\r\n".encode("cp1252"), "memo.yaml"),
        ("title: Cafe\u0301 €5\nwords:\n- a\nsize: 1".encode("utf-16"), "memo.yml"),
        ("title:\xa0Café €5\nwords:\n\xa0\xa0-\xa0a".encode(), "memo.yaml"),
        ('{\n\t"words": ["a"], "title": "Café €5"}'.encode("utf-8-sig"), "MEMO.JSON"),
    ],
)
def test_a_document_reads_the_same_however_it_was_saved(content, filename):
    assert Memo.read(content, filename).as_data() == {"title": "Café €5", "words": ["a"]}


def test_written_yaml_reads_back_with_the_same_digest():
    memo = Memo(title="无法登录: yes", words=("no", "010", "null"))
    assert Memo.read(memo.as_yaml().encode(), "memo.yaml").digest() == memo.digest() != Memo(title="a").digest()


@pytest.mark.parametrize(
    ("content", "filename", "cause"),
    [
        ("# nothing yet", "memo.yaml", "is empty"),
        ("title: a\ntitle: b", "memo.yaml", "line 2: “title” is given twice"),
        ('{"title": "a", "title": "b"}', "memo.json", "given twice"),
        ("title: &a b\nwords: [*a]", "memo.yaml", "aliases"),
        ("words:\n\t- a", "memo.yaml", "line 2: indent with spaces"),
        ('{"title": "a",\n}', "memo.json", "not valid JSON"),
        ("[" * 100_000, "memo.json", "nested too deeply"),
        ("- " * 5_000, "memo.yaml", "nested too deeply"),
        ("#" * 2_000_001, "memo.yaml", "larger than 2 MB"),
        (r'title: "\UFFFFFFFF"', "memo.yaml", "no character"),
        (r'title: "a\0"', "memo.yaml", "NUL"),
        (r'{"title": "\ud83d"}', "memo.json", "title"),
        ("title: a\ntitel: b", "memo.yaml", "titel: No such field"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_document_is_refused_with_the_cause(content, filename, cause):
    with pytest.raises(Invalid) as refusal:
        Memo.read(content.encode(), filename)
    assert cause in " ".join([refusal.value.message, *map(str, refusal.value.problems)])


def test_half_a_character_that_a_message_would_quote_is_refused():
    with pytest.raises(Invalid) as refusal:
        Plan.read(rb'{"criteria": [{"metric": "accuracy", "at_least": "\ud83d"}]}', "plan.json")
    assert "half of a character" in refusal.value.problems[0].message

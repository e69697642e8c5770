"""A record as Markdown, in which nothing that people typed can become markup."""

import re
from collections.abc import Iterator, Sequence

from evaluation.record.content import Reading
from evaluation.record.parts import Json

# Inline markup anywhere; what starts a list or a rule at the start; and what GitHub links or looks up unasked.
_MARKUP = re.compile(r"[\\`*_\[\]<>|~&$#@]|^[-+=]|:(?=\S*:|//)|(?<=www)\.", re.IGNORECASE)
_NUMBERED = re.compile(r"^(\d+)([.)])(?= |$)")


def as_markdown(reading: Reading) -> str:
    content = reading.content
    blocks = [
        f"# {escaped(content['title'])}",
        f"**{escaped(content['headline'])}**",
        *([f"> {escaped(content['reason'])}"] if content["reason"] else []),
        *map(escaped, [content["byline"], *reading.notices]),
        *(block for section in content["sections"] for block in _blocks(section)),
        f"Digest of this record: {reading.digest}",
    ]
    return "\n\n".join(blocks) + "\n"


def _blocks(section: Json) -> Iterator[str]:
    yield f"## {escaped(section['title'])}"
    if section["facts"]:
        yield "\n".join(f"- **{escaped(name)}:** {escaped(value)}" for name, value in section["facts"])
    if head := section["head"]:
        yield "\n".join([table_row(head), "|---" * len(head) + "|", *map(table_row, section["rows"])])
    yield from map(escaped, section["notes"])


def table_row(cells: Sequence[str]) -> str:
    return f"| {' | '.join(map(escaped, cells))} |"


def escaped(typed: str) -> str:
    """On one line, since a line break would end the table cell, quotation or list item that holds it."""
    return _NUMBERED.sub(r"\1\\\2", _MARKUP.sub(r"\\\g<0>", " ".join(typed.split())))

"""The commands, files and links that a page of the docs shows."""

import re
import shlex
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]

_SETTING = re.compile(r"[A-Z_]+=")
_COMMAND = re.compile(r"(?:[A-Z_]+=\S+ +)*(?:docker .* (?:web|worker) |\S*/)?goldgate (?=[a-z-])")


class Shown(NamedTuple):
    line: str
    settings: dict[str, str]
    arguments: list[str]
    output: str | None  # the file after “>”
    runs: bool


class Page:
    def __init__(self, path):
        self.path, self.tokens = path, MarkdownIt().enable("table").parse(path.read_text())
        self.blocks = [token for token in self.tokens if token.type in ("fence", "code_block")]
        self.inline = [child for token in self.tokens for child in token.children or []]

    def files(self):
        """A block that opens with “```yaml plan.yaml” is that file."""
        named = ((block.info.split()[1:], block.content) for block in self.blocks)
        return {words[0]: content for words, content in named if words and "." in words[0]}

    def commands(self):
        """Those in blocks, in order, and then those within sentences."""
        for block in self.blocks:
            for line in block.content.replace("\\\n", " ").splitlines():
                if _COMMAND.match(line.strip()):
                    yield _shown(line.strip(), block.info == "sh")
        for child in self.inline:
            if child.type == "code_inline" and _COMMAND.match(child.content):
                yield _shown(child.content, False)

    def links(self):
        found = (child.attrs.get("href") or child.attrs.get("src") for child in self.inline)
        return [link for link in found if link and ":" not in link]

    def anchors(self):
        titles = (self.tokens[n + 1].content for n, token in enumerate(self.tokens) if token.type == "heading_open")
        return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


def _shown(line, tested):
    words = shlex.split(line, comments=True)
    settings = dict(word.split("=", 1) for word in takewhile(_SETTING.match, words))
    arguments = shlex.split(line[_COMMAND.match(line).end() :], comments=True)
    output = arguments[arguments.index(">") + 1] if ">" in arguments else None
    arguments = list(takewhile(lambda word: word not in (">", "|", "&&"), arguments))
    runs = tested and words[len(settings)] != "docker" and arguments[0] not in ("serve", "worker", "demo")
    return Shown(line, settings, arguments, output, runs)

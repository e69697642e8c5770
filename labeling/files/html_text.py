"""A column of HTML as the text that a reader sees."""

import html
import re

from inscriptis.css_profiles import CSS_PROFILES  # type: ignore[import-untyped]
from inscriptis.html_engine import Inscriptis  # type: ignore[import-untyped]
from inscriptis.model.config import ParserConfig  # type: ignore[import-untyped]
from lxml import etree  # type: ignore[import-untyped]

from workspace.tables.cleaning import Cleaner
from workspace.tables.table import Table

_TAG = re.compile(r"<(?:/?[a-zA-Z][a-zA-Z0-9:]*[\s/>]|!)")
_ENTITY = re.compile(r"&#?\w{1,30};")
_DOCUMENT_END = re.compile(r"</(?:body|html)\s*>", re.IGNORECASE)
_HIDDEN = re.compile(r"display\s*:\s*none", re.IGNORECASE)
_GAPS = re.compile(r"\n{3,}")
_CONFIG = ParserConfig(css=CSS_PROFILES["strict"])


def html_as_text(table: Table, header: str) -> list[str]:
    cleaner, texts = Cleaner(), []
    for row, cell in zip(table.rows, table.columns[header], strict=True):
        # Without tags its line breaks are meant, and HTML would fold them.
        text = _rendered(cell) if _TAG.search(cell) else _ENTITY.sub(lambda found: html.unescape(found[0]), cell)
        if text is None:
            table.faults.add(row, "Its HTML is nested too deeply to be read.")
        texts.append(cell if text is None else cleaner.clean(text))
    return texts


def _rendered(cell: str) -> str | None:
    # The parser would drop what follows a quoted mail's end, and it gives up on deep nesting without raising.
    parser = etree.HTMLParser(encoding="utf-8")
    tree = etree.fromstring(b"<html>" + _DOCUMENT_END.sub("", cell).encode(), parser)
    if parser.error_log.filter_from_fatals():
        return None
    for element in tree.iter(etree.Element):
        # Mail is laid out in tables and margins, which would be drawn with any number of spaces.
        if _HIDDEN.search(element.attrib.pop("style", "")):
            element.set("style", "display:none")
        if element.tag in ("table", "tr", "td", "th"):
            element.tag = "div"
    lines = Inscriptis(tree, _CONFIG).get_text().split("\n")
    return _GAPS.sub("\n\n", "\n".join(map(str.rstrip, lines))).strip()

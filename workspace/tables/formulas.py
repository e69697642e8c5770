"""The apostrophe that keeps a spreadsheet from running a cell: added on writing, taken off on reading."""

import re

# Apostrophes already in front get one more, so that taking one off always gives the cell back.
_FORMULA = re.compile(r"'*(?:[\t\r]|\s*[=+@-])")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?(?:e[+-]?[0-9]+)?")


def guard(cell: str) -> str:
    if cell[:1].isalnum() or not _FORMULA.match(cell) or _NEGATIVE_NUMBER.fullmatch(cell):
        return cell
    return "'" + cell


def unguard(cells: list[str]) -> list[str]:
    return [cell[1:] if cell and cell[0] == "'" and _FORMULA.match(cell) else cell for cell in cells]

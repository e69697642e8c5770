"""The bad rows of a file, gathered so that one refusal lists them all."""

from collections.abc import Sequence

from workspace.errors import Invalid, Problem


def quoted(cell: str) -> str:
    """A cell as a message shows it: short, with line breaks and invisible characters spelled out."""
    shown = cell[:60]
    if not shown.isprintable():
        shown = "".join(each if each.isprintable() else ascii(each)[1:-1] for each in shown)
    return f"“{shown}…”" if len(cell) > 60 else f"“{shown}”"


class Faults:
    def __init__(self) -> None:
        self.problems: list[Problem] = []
        self.rows: set[int] = set()

    def add(self, row: int | None, message: str) -> None:
        self.problems.append(Problem(message, row))
        if row is not None:
            self.rows.add(row)

    def add_shared(self, rows: Sequence[int], message: str) -> None:
        """One problem, listed at its first row, that makes all these rows bad."""
        self.problems.append(Problem(message, min(rows)))
        self.rows.update(rows)

    def refuse(self, message: str, **facts: object) -> None:
        """Raise if anything was wrong."""
        if self.problems:
            listed = sorted(self.problems, key=lambda problem: (problem.row is None, problem.row))
            raise Invalid(message, listed, rejected=len(self.rows), **facts)

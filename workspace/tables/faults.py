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
        self.rest_unread = False  # a fault hides where the later rows begin
        self._shared: dict[Problem, Sequence[int]] = {}

    def add(self, row: int | None, message: str) -> None:
        self.problems.append(Problem(message, row))
        if row is not None:
            self.rows.add(row)

    def add_shared(self, rows: Sequence[int], message: str) -> None:
        """One problem, listed at the first of these rows, that makes them all bad."""
        self.problems.append(Problem(message, rows[0]))
        self._shared[self.problems[-1]] = rows
        self.rows.update(rows)

    def listed(self) -> list[Problem]:
        return sorted(self.problems, key=lambda problem: (problem.row is None, problem.row))

    def by_row(self) -> list[tuple[int, str]]:
        """Every bad row with each of its causes."""
        return sorted(
            (row, problem.message)
            for problem in self.problems
            if problem.row is not None
            for row in self._shared.get(problem, [problem.row])
        )

    def refuse(self, message: str, **facts: object) -> None:
        """Raise if anything was wrong."""
        if self.problems:
            raise Invalid(message, self.listed(), rejected=len(self.rows), **facts)

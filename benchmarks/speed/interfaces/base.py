"""What the interfaces share: a step says how each of them does it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple, Self

from benchmarks.speed.installation import Figure, NotDone, Site

if TYPE_CHECKING:
    from benchmarks.speed.interfaces.api import Api
    from benchmarks.speed.interfaces.commands import Commands
    from benchmarks.speed.interfaces.pages import Pages

Row = tuple[str, str, Figure]  # the work, the interface and its figure


class Done(NamedTuple):
    figure: Figure
    result: Any = None  # None for a page or a file, whose words are checked instead

    def having(self, **expected: object) -> Self:
        """A callable stands for any value of which it is true."""
        for key, wanted in expected.items():
            found = self.result[key]
            if not (wanted(found) if callable(wanted) else found == wanted):
                raise NotDone(f"{key} is {found!r}, in {str(self.result)[:500]}")
        return self


@dataclass(frozen=True)
class Interface:
    site: Site
    project: str

    title = ""

    def within(self, project: str) -> Self:
        return replace(self, project=project)

    def step(
        self,
        work: str,
        /,
        *,
        command: "Callable[[Commands], Done] | None" = None,
        api: "Callable[[Api], Done] | None" = None,
        page: "Callable[[Pages], Done] | None" = None,
        **expected: object,
    ) -> Iterator[Row]:
        """One row, or none if this interface does not offer the work. `expected` is what its result must have."""
        if do := {"Command": command, "API": api, "Page": page}[self.title]:
            done = do(self)
            yield work, self.title, (done if done.result is None else done.having(**expected)).figure


def untimed(rows: Iterator[Row]) -> None:
    """Does steps that only prepare another."""
    list(rows)

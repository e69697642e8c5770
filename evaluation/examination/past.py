"""What earlier runs on the same test tickets mean for this one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from evaluation.looks import Look, attempts_used, numbered


@dataclass(frozen=True)
class Past:
    attempts: Mapping[str, int] = field(default_factory=dict)  # by attempt key
    looks: Sequence[Look] = ()
    hindsight: Sequence[str] = ()
    # An incumbent is known again by its answers to these, however many tickets were added since.
    first_tested: frozenset[str] = frozenset()
    incumbent_was_tested: bool = False  # as a candidate, which used an attempt

    def attempt(self, key: str = "") -> int:
        """A repeat keeps the number that it had. Without a key, the number that new predictions would get."""
        return self.attempts.get(key) or len(self.attempts) + attempts_used(self.looks) + 1

    def numbered(self, attempt: int, asked: Mapping[str, Look], answering: Collection[str]) -> dict[str, Look]:
        """The first run registers all of its looks. Later, a baseline that cannot be scored has not looked."""
        if not self.looks:
            return dict(asked)
        names, unused = [name for name in asked if name in answering], self.attempt()
        looks = numbered([asked[name] for name in names], self.looks, unused + (attempt == unused))
        return dict(zip(names, looks, strict=True))

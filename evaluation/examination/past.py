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

    def numbered(
        self, attempt: int, asked: Mapping[str, Look], answering: Collection[str], variants: Mapping[str, Look]
    ) -> dict[str, Look]:
        """The first run registers all of its looks. Later, a baseline that cannot be scored has not looked."""
        if not self.looks:
            return {**asked, **variants}
        known, unused = {look.definition for look in self.looks}, self.attempt()
        due = {name: look for name, look in asked.items() if name in answering}
        due |= {name: look for name, look in variants.items() if look.definition in known}
        looks = numbered(list(due.values()), self.looks, unused + (attempt == unused))
        return {**variants, **dict(zip(due, looks, strict=True))}

"""Generated tickets, and simulated agents and models that answer them imperfectly."""

from dataclasses import dataclass
from datetime import date, timedelta
from random import Random

from labeling.card import OUT_OF_SCOPE

_PROBLEMS = {
    "delivery": [
        ("Where is my order?", "The {thing} should have come {when}, and the tracking has not moved since."),
        ("Marked as delivered", "Your courier says the {thing} was delivered {when}, but nobody here has it."),
        ("Wrong address", "My {thing} is on its way to my old flat. Can the parcel still be redirected?"),
    ],
    "payment": [
        ("Charged twice", "I bought one {thing} {when}, and my bank shows two payments of {price}."),
        ("Voucher not applied", "The checkout accepted my voucher for the {thing} and then took the full {price}."),
        ("Invoice needed", "The invoice for the {thing} has no tax number, so my employer will not accept it."),
    ],
    "returns": [
        ("Sending it back", "The {thing} is not what I hoped for. How do I get a return label?"),
        ("Refund still missing", "I posted the {thing} back {when} and have not had my {price} yet."),
        ("Exchange", "The {thing} arrived scratched. I would like to swap it for a new one."),
    ],
    "product": [
        ("Back in stock?", "Will you have the {thing} in dark green again before the spring?"),
        ("Care instructions", "What is the safest way to clean the {thing} without marking it?"),
        ("Measurements", "Could you tell me the exact size and weight of the {thing}?"),
    ],
    "fraud": [
        ("I did not order this", "I got a confirmation for a {thing} {when}, but I never ordered one."),
        (
            "Unknown charge",
            "There is a payment of {price} to you on my card, and I have not shopped with you this year.",
        ),
        ("Account changed", "Somebody changed the address on my account {when} and bought a {thing}."),
    ],
    OUT_OF_SCOPE: [
        ("Partnership", "We make packaging that would suit your {thing} range, from {price} a pallet."),
        ("Automatic reply", "I left the office {when} and will read your mail about the {thing} on my return."),
    ],
}
_SHARES = {"delivery": 26, "payment": 20, "returns": 20, "product": 17, "fraud": 14, OUT_OF_SCOPE: 3}
_MISTAKEN_FOR = {
    "delivery": "returns",
    "payment": "returns",
    "returns": "payment",
    "product": "returns",
    "fraud": "payment",
}
_THINGS = ["desk lamp", "rain jacket", "kettle", "rucksack", "wool blanket", "bread knife", "wall clock", "tent"]
_TIMES = ["yesterday", "on Monday", "last Friday", "three days ago", "two weeks ago", "at the weekend"]
_ENDINGS = ["Thank you.", "Please let me know.", "Can you look into it?", "This is my second message.", ""]


@dataclass(frozen=True)
class SimulatedTicket:
    key: str
    subject: str
    text: str
    created: date
    channel: str
    issues: list[str]


def generate_tickets(count: int, first_day: date, rng: Random) -> list[SimulatedTicket]:
    tickets = []
    for number in range(count):
        issues = rng.choices(list(_SHARES), list(_SHARES.values()))
        if issues != [OUT_OF_SCOPE] and rng.random() < 0.15:
            issues.append(rng.choice([key for key in _MISTAKEN_FOR if key not in issues]))
        problems = [rng.choice(_PROBLEMS[issue]) for issue in issues]
        words = {"thing": rng.choice(_THINGS), "when": rng.choice(_TIMES), "price": f"€{rng.randint(12, 240)}.90"}
        body = "\n\nOne more thing. ".join(text.format(**words) for _, text in problems)
        text = f"{body} {rng.choice(_ENDINGS)}".strip() + f"\n\nReference {48200 + 7 * number}"
        created, channel = (
            first_day + timedelta(days=60 * number // count),
            rng.choice(["email", "email", "chat", "form"]),
        )
        tickets.append(SimulatedTicket(f"T-{1001 + number}", problems[0][0], text, created, channel, issues))
    return tickets


def simulated_marks(issues: list[str], slip_rate: float, rng: Random) -> list[str]:
    """An agent now and then overlooks a second issue, or takes one issue for its neighbour."""
    if len(issues) > 1 and rng.random() < 3 * slip_rate:
        return issues[:1]
    if rng.random() < slip_rate:
        return [_MISTAKEN_FOR.get(issues[0], "product")]
    return issues


def simulated_answer(truth: str, error_rate: float, overconfidence: float, rng: Random) -> tuple[str, float]:
    """A model's label and confidence. It is usually less sure when it is wrong."""
    if truth != OUT_OF_SCOPE and rng.random() >= error_rate:
        return truth, rng.betavariate(8, 1.8)
    sure = rng.random() < overconfidence
    return _MISTAKEN_FOR.get(truth, "product"), rng.uniform(0.6, 0.95) if sure else rng.uniform(0.2, 0.6)

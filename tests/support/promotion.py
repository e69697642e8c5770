"""Generated chat messages with simulated labels and answers, on which the documented promotion gate can pass."""

from datetime import UTC, datetime, timedelta

import numpy as np

from tests.commands.examples import write_json, write_table

TEAMS = ["delivery", "payment", "returns", "product", "fraud"]
MESSAGES = 12  # of a thread, a minute apart


def _messages(rng, threads, first=0):
    for thread in range(first, first + threads):
        start = datetime(2025, 3, 1, tzinfo=UTC) + timedelta(hours=thread)
        for minute in range(MESSAGES):
            text = " ".join(rng.bytes(3).hex() for _ in range(rng.integers(4, 12)))
            created = (start + timedelta(minutes=minute)).isoformat()
            yield [f"m{thread}-{minute}", text, created, f"user-{thread % 8}", f"t{thread}"], TEAMS[thread % 5]


def _answer(rng, key, team):
    """Far too timid when it is right. It may be unsure of two messages in a thread, though never of fraud."""
    if team != "fraud" and key.endswith(("-3", "-8")) and rng.random() < 0.6:
        return rng.choice(TEAMS[:4]), round(rng.uniform(0.25, 0.35), 3)
    return rng.choice(TEAMS[:4]) if rng.random() < 0.003 else team, round(rng.uniform(0.7, 0.9), 3)


def write_promotion_files(folder, threads=380):
    rng, header = np.random.default_rng(5), "id text created user thread"
    messages = list(_messages(rng, threads))
    write_table(folder / "messages.csv", header, [row for row, _ in messages])
    write_table(folder / "message-labels.csv", "id label", [(row[0], team) for row, team in messages])
    answers = [(row[0], *_answer(rng, row[0], team)) for row, team in messages]
    write_table(folder / "next.csv", "id label confidence", answers)
    worse = [
        (key, "product" if n % 97 == 0 else label, max(sure - 0.08, 0)) for n, (key, label, sure) in enumerate(answers)
    ]
    write_table(folder / "live.csv", "id label confidence", worse)
    leaked = [row for row, _ in messages[:240:8]]
    others = [row for row, _ in _messages(rng, 4, 1000)]
    write_table(folder / "train.csv", "text user", [(row[1], f"user-{n % 4}") for n, row in enumerate(leaked + others)])
    recent = [(*row[:2], row[3], *_answer(rng, row[0], team)) for row, team in _messages(rng, 40, 2000)]
    write_table(folder / "recent.csv", "id text user label confidence", recent)
    stated = {"model_hash": "ab" * 32, "schema_versions": "3", "parameters": "C=4", "training_time": "2025-02-01"}
    write_json(folder / "next.yaml", stated)

"""The page needs unlabeled tickets, with two models' predictions for them."""

from tests.support.designed import text

KEYS = range(9001, 9201)


def prepare(goldgate, folder):
    labels = [line.split(",")[1] for line in (folder / "model.csv").read_text().splitlines()[1:]]
    first, second = sorted(set(labels) - {""})[:2]
    (folder / "pool.csv").write_text("\n".join(["id,text", *(f"{key},{text(key)}" for key in KEYS)]))
    for name, every in (("new", 5), ("old", 2)):
        rows = (f"{key},{first if key % every else second},{key % 100 / 100}" for key in KEYS)
        (folder / f"{name}.csv").write_text("\n".join(["id,label,confidence", *rows]))

"""When two texts are near-identical.

A text is folded: letter case, spacing and punctuation are dropped. Its shingles are the runs of five bytes in the
UTF-8 of what is left, which is five Latin letters or about two Chinese characters. Two texts are near-identical when
the Jaccard similarity of their shingles is at least 0.8.

MinHash only proposes pairs, and each is confirmed exactly, so a pair can be missed but never made up. Texts are
sorted before anything else, so their order does not matter.
"""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from rensa import RMinHash
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

Indices = NDArray[np.int64]

THRESHOLD = 0.8
_SHINGLE = 5
_BANDS, _ROWS = 16, 4  # A pair shares no band once in 4,600 times at the threshold, once in 26 million at 0.9.
_PLAUSIBLE = 0.6  # four standard errors of the estimate below the threshold
# Texts from one template fill the same buckets. These two bound the work for each text, however full those are.
_NEIGHBOURS = 2
_TRIES = 8
_BATCH = 1 << 18  # bytes or pairs


def near_identical(texts: Sequence[str], others: Sequence[str]) -> Indices:
    """For each text, the index of a near-identical one among the others, or -1."""
    folded, places = _distinct([*texts, *others])
    own, theirs = places[: len(texts)], places[len(texts) :]
    found = np.full(len(folded), -1, np.int64)
    for index in sorted(range(len(others)), key=others.__getitem__):
        found[theirs[index]] = index
    first, second = _proposed(folded, np.unique(own[found[own] < 0]), np.unique(theirs))
    matches = found.copy()
    for _ in range(_TRIES):
        best, alike = _try_best(folded, first, second)
        matches[first[alike]] = found[second[alike]]
        left = ~best & (matches[first] < 0)
        first, second = first[left], second[left]
    return matches[own]


def near_identical_groups(texts: Iterable[str]) -> Indices:
    """A number for each text, shared by those that a chain of near-identical pairs links."""
    folded, places = _distinct(texts)
    groups = np.arange(len(folded))
    first, second = _proposed(folded, groups, groups)
    for _ in range(_TRIES):
        best, alike = _try_best(folded, first, second)
        if alike.size:
            links = (np.ones(alike.size), (groups[first[alike]], groups[second[alike]]))
            groups = connected_components(coo_array(links, shape=(len(folded),) * 2), directed=False)[1][groups]
        left = ~best & (groups[first] != groups[second])
        first, second = first[left], second[left]
    return groups[places].astype(np.int64)


class _Kept(dict[int, int | None]):
    """A table for `str.translate` that drops spacing and punctuation, filled as characters are met."""

    def __missing__(self, code: int) -> int | None:
        category = unicodedata.category(chr(code))
        self[code] = None if category[0] in "PZ" or category in ("Cc", "Cf") else code
        return self[code]


def _distinct(texts: Iterable[str]) -> tuple[list[bytes], Indices]:
    """The different folded texts in sorted order, and the place of each text among them."""
    kept, folded = _Kept(), []
    for text in texts:
        lower = unicodedata.normalize("NFKC", text).casefold()
        bare = lower.translate(kept) or "".join(lower.split())  # “???” is not “:)”.
        folded.append(bare.encode(errors="replace").ljust(_SHINGLE))
    places = {text: place for place, text in enumerate(sorted(set(folded)))}
    return list(places), np.array([places[text] for text in folded], np.int64)


def _shingles(folded: Sequence[bytes]) -> tuple[NDArray[np.uint64], Indices]:
    """The shingles of one text after another, each as a number of 40 bits, and how many each text has."""
    lengths = np.array([len(text) for text in folded])
    joined = b"".join([*folded, bytes(7)])
    words: NDArray[np.uint64] = np.ndarray(lengths.sum(), "<u8", joined, strides=(1,))
    within = np.ones(len(words), bool)
    within[np.cumsum(lengths)[:, None] - np.arange(1, _SHINGLE)] = False
    return words[within] & np.uint64(256**_SHINGLE - 1), lengths - _SHINGLE + 1


def _batches(sizes: Indices) -> Iterator[slice]:
    starts = np.unique(np.cumsum(sizes) // _BATCH, return_index=True)[1]
    return (slice(start, end) for start, end in pairwise([*starts, len(sizes)]))


def _signatures(folded: list[bytes]) -> NDArray[np.uint32]:
    signatures = np.empty((len(folded), _BANDS * _ROWS), np.uint32)
    for batch in _batches(np.array([len(text) for text in folded])):
        shingles, counts = _shingles(folded[batch])
        offsets = np.cumsum([0, *counts], dtype=np.uint64)
        signatures[batch] = RMinHash.digest_matrix_from_flat_token_hashes(
            shingles, offsets, _BANDS * _ROWS, 0
        ).to_rows()
    return signatures


def _proposed(folded: list[bytes], own: Indices, theirs: Indices) -> tuple[Indices, Indices]:
    """Pairs that share a band of their signatures and may be near-identical, by first text and likeliest first."""
    if not own.size or not theirs.size:
        return own[:0], theirs[:0]
    signatures = _signatures(folded)
    bands = np.ascontiguousarray(signatures.reshape(-1, _BANDS, _ROWS).sum(axis=2, dtype=np.uint32).T)
    brief, mutual, found = signatures.astype(np.uint8), own is theirs, []
    for band, following in zip(bands, np.roll(bands, -1, axis=0), strict=True):
        # Within a bucket, the next band brings the likeliest together.
        keys = band.astype(np.uint64) << np.uint64(32) | following
        listed = theirs[np.argsort(keys[theirs], kind="stable")]
        asking = listed if mutual else own[np.argsort(keys[own], kind="stable")]
        at = np.arange(len(own)) if mutual else np.searchsorted(keys[listed], keys[asking])
        for step in range(1 if mutual else -_NEIGHBOURS, _NEIGHBOURS + 1):
            beside = listed.take(at + step, mode="clip")
            shared = (band[asking] == band[beside]) & (asking != beside)
            first, second = asking[shared], beside[shared]
            plausible = _agreeing(brief, first, second) >= _PLAUSIBLE * _BANDS * _ROWS
            first, second = first[plausible], second[plausible]
            found.append(first * len(folded) + second)
            if mutual:
                found.append(second * len(folded) + first)
    pairs = np.sort(np.concatenate(found))
    first, second = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(folded))
    order = np.argsort(first * 256 - _agreeing(brief, first, second), kind="stable")
    return first[order], second[order]


def _agreeing(signatures: NDArray[np.uint8], first: Indices, second: Indices) -> Indices:
    counts = np.empty(len(first), np.int64)
    for start in range(0, len(first), _BATCH):
        batch = slice(start, start + _BATCH)
        same = signatures.take(first[batch], axis=0) == signatures.take(second[batch], axis=0)
        counts[batch] = same.sum(axis=1, dtype=np.uint8)
    return counts


def _try_best(folded: list[bytes], first: Indices, second: Indices) -> tuple[NDArray[np.bool_], Indices]:
    """Compares each text's likeliest pair exactly. Marks those pairs, and lists the near-identical ones."""
    best = np.diff(first, prepend=-1) > 0
    tried = np.flatnonzero(best)
    pairs = [(folded[a], folded[b]) for a, b in zip(first[tried].tolist(), second[tried].tolist(), strict=True)]
    similarity = np.empty(len(pairs))
    for batch in _batches(np.array([len(a) + len(b) for a, b in pairs], np.int64)):
        similarity[batch] = _jaccard(pairs[batch])
    return best, tried[similarity >= THRESHOLD]


def _jaccard(pairs: list[tuple[bytes, bytes]]) -> NDArray[np.float64]:
    """One sort serves every pair: an entry is the pair's number, the shingle, and a bit for which text has it."""
    shingles, counts = _shingles([text for pair in pairs for text in pair])
    pair, side = np.divmod(np.arange(len(counts)), 2)
    shift = 8 * _SHINGLE + 1
    entries = np.sort(np.repeat(pair << shift | side, counts) | shingles.view(np.int64) << 1)
    changes = entries ^ np.concatenate([[entries[0] + 2], entries[:-1]])
    starts = np.cumsum([0, *counts])[:-1:2]
    either = np.add.reduceat(changes > 1, starts, dtype=np.int64)
    both = np.add.reduceat(changes == 1, starts, dtype=np.int64)
    return both / either

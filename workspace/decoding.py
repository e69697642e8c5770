"""Bytes to text."""

import charset_normalizer

from workspace.errors import Invalid


def decode(data: bytes, filename: str) -> str:
    match = charset_normalizer.from_bytes(
        data,
        # Left unrestricted, the library takes Portuguese in Windows-1252 for Windows-1250.
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        # The first encoding that fits every byte should win. Judged by how the text looks, "€5 £3" in UTF-8
        # is taken for Windows-1252, and so is a file in which a ticket quotes "charset=windows-1252".
        preemptive_behaviour=False,
        steps=1,
        chunk_size=1,
        threshold=100.0,
    ).best()
    if match is None:
        raise Invalid(f"{filename} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)

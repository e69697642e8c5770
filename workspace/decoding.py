"""Bytes to text."""

import charset_normalizer

from workspace.errors import Invalid


def decode(data: bytes, filename: str) -> str:
    # Left unrestricted, the library takes Portuguese in Windows-1252 for Windows-1250.
    match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"]).best()
    if match is None:
        raise Invalid(f"{filename} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)

"""Bytes to text."""

import codecs

import charset_normalizer

from workspace.errors import Invalid

_SAMPLE_BYTES = 1 << 21


def decode(data: bytes, filename: str) -> str:
    try:
        return data.decode(encoding_of(data, filename))
    except UnicodeDecodeError:
        raise undecodable(filename) from None


def encoding_of(data: bytes, filename: str) -> str:
    match = charset_normalizer.from_bytes(
        _sample(data),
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
        raise undecodable(filename)
    return "utf_8_sig" if match.encoding == "utf_8" else match.encoding


def undecodable(filename: str) -> Invalid:
    return Invalid(f"{filename} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def whole_characters(start: bytes) -> bytes:
    """The start of a text, ending before a comma, space or line break, and so not inside a character."""
    order = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}.get(start[:2])
    end = max(start.rfind(mark.encode(order or "ascii")) for mark in ", \n")
    return start[: end - end % 2 if order else end] if end > 0 else start


def _sample(data: bytes) -> bytes:
    """The first stretch that is not plain ASCII. The library decodes all it is given, at up to four times the size."""
    steps = range(0, len(data), _SAMPLE_BYTES)
    start = next((at for at in steps if not data[at : at + _SAMPLE_BYTES].isascii()), 0)
    end = start + 2 * _SAMPLE_BYTES
    return data[start:] if end >= len(data) else whole_characters(data[start:end])

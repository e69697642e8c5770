"""One form for text, whichever program saved it, that both databases can store."""

import re
import unicodedata

from workspace.text import counted

_SURROGATE = re.compile("[\ud800-\udfff]")
_REPLACEMENT = "\ufffd"


class Cleaner:
    def __init__(self) -> None:
        self._replaced = 0

    def clean(self, text: str) -> str:
        if "\r" in text:
            text = text.replace("\r\n", "\n").replace("\r", "\n")
        if "\0" in text:
            self._replaced += text.count("\0")
            text = text.replace("\0", _REPLACEMENT)
        if text.isascii():
            return text
        try:
            text.encode()  # Several times quicker than searching for a surrogate.
        except UnicodeEncodeError:
            text, count = _SURROGATE.subn(_REPLACEMENT, text)
            self._replaced += count
        return unicodedata.normalize("NFC", text)

    def notes(self) -> list[str]:
        if not self._replaced:
            return []
        characters = counted(self._replaced, "character")
        return [f"Replaced {characters} that cannot be stored (NUL, or half an emoji) with {_REPLACEMENT}."]

"""Writing zips."""

from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from isal import isal_zlib


class NewZip(ZipFile):
    """Deflates with ISA-L, which takes a third of zlib's time for the same size."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file, "w", ZIP_DEFLATED, compresslevel=1)

    def open(self, *arguments: Any, **options: Any) -> IO[bytes]:
        member = super().open(*arguments, **options)
        # zipfile has no public way to choose. Should this name change, zlib does the work again.
        member._compressor = isal_zlib.compressobj(1, wbits=-isal_zlib.MAX_WBITS)  # type: ignore[attr-defined]
        return member

"""How large a table may be. Settings import this, so it loads no reader."""

from workspace.errors import Invalid

MAX_FILE_BYTES = 512 * 1024 * 1024
MAX_ROWS = 2_000_000
MAX_COLUMNS = 5_000
MAX_CELLS = 100_000_000
MAX_ROW_CHARACTERS = 10_000_000
MAX_NESTING = 20
MAX_ID_CHARACTERS = 255
MAX_UNPACKED_BYTES = 4 * MAX_FILE_BYTES


def check_size(size: int, filename: str) -> None:
    if size > MAX_FILE_BYTES:
        raise Invalid(f"{filename} is larger than {MAX_FILE_BYTES >> 20} MB. Split it into several files.")


def row_too_long(filename: str, cause: str = "") -> Invalid:
    return Invalid(f"{filename} has a row of more than {MAX_ROW_CHARACTERS:,} characters. {cause}".strip())


def check_lines(lines: int, filename: str) -> None:
    """Empty rows do not count, and a spreadsheet may add a million. But a file of nothing else must end too."""
    check_shape(lines // 2, 0, filename)


def check_shape(rows: int, columns: int, filename: str) -> None:
    if rows > MAX_ROWS:
        raise Invalid(f"{filename} has more than {MAX_ROWS:,} rows. Split it into several files.")
    if columns > MAX_COLUMNS:
        raise Invalid(f"{filename} has more than {MAX_COLUMNS:,} columns. Remove those that are not needed.")
    if rows * columns > MAX_CELLS:
        raise Invalid(f"{filename} has more than {MAX_CELLS:,} cells. Remove columns that are not needed.")

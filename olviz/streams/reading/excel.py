"""Excel workbooks, old and new, read a row at a time."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import islice
from typing import Any

from olviz import limits
from olviz.streams.reading.layout import gather, lay_out
from olviz.streams.reading.numbers import looks_numeric, spell_cell
from olviz.streams.reading.options import ReadOptions
from olviz.streams.reading.sizes import MB, Stoppable, check_bytes
from olviz.streams.reading.table import Table, find
from olviz.streams.reading.wording import quoted

Rows = Iterable[Iterable[object]]
_SAMPLE_ROWS = 30


def read_xlsx(data: bytes, options: ReadOptions) -> Table:
    """Formulas are not run: a cell gives the value that was saved with it."""
    import openpyxl

    def rows(name: str) -> Rows:
        book[name].reset_dimensions()  # the stated size of a sheet is often wrong
        cells: Rows = book[name].iter_rows(values_only=True)
        return cells

    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles, which are not read
        source = Stoppable(data)
        with closing(openpyxl.load_workbook(source, read_only=True, data_only=True)) as book:
            shown = {sheet.title: sheet.sheet_state == "visible" for sheet in book.worksheets}
            return _read_sheet(tuple(shown), shown.__getitem__, rows, options)


def read_xls(data: bytes, options: ReadOptions) -> Table:
    import xlrd

    def value(cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code[cell.value]
        return bool(cell.value) if cell.ctype == xlrd.XL_CELL_BOOLEAN else cell.value

    def rows(name: str) -> Rows:
        return (map(value, row) for row in book.sheet_by_name(name).get_rows())

    def shown(name: str) -> bool:
        return not book.sheet_by_name(name).visibility

    with xlrd.open_workbook(
        file_contents=data, on_demand=True, ragged_rows=True, logfile=io.StringIO()
    ) as book:
        return _read_sheet(tuple(book.sheet_names()), shown, rows, options)


def _read_sheet(
    sheets: tuple[str, ...],
    shown: Callable[[str], bool],
    rows: Callable[[str], Rows],
    options: ReadOptions,
) -> Table:
    if options.sheet:
        sheet = sheets[find(options.sheet, sheets, "sheet", "sheet")]
    else:
        sheet = max(sheets, key=lambda name: (shown(name), _likeness_to_data(rows(name))))
    table = lay_out(*gather(_as_text(rows(sheet))), options.header)
    notes = [f"Read the sheet {quoted(sheet)}, one of {len(sheets)}."] if len(sheets) > 1 else []
    return replace(
        table, sheets=sheets, sheet=sheet, notes=(*notes, *table.notes), form="an Excel sheet"
    )


def _likeness_to_data(rows: Rows) -> tuple[bool, bool, bool]:
    """How much a sheet looks like data, and not like a page of notes or an empty one."""
    texts = (filter(None, map(spell_cell, row)) for row in islice(rows, _SAMPLE_ROWS))
    filled = [list(islice(row, 100)) for row in texts]
    wide = [row for row in filled if len(row) > 1]
    numeric = sum(any(map(looks_numeric, row)) for row in wide)
    return numeric > 1 and 2 * numeric >= len(wide), len(wide) > 1, any(filled)


def _as_text(rows: Rows) -> Iterator[list[str]]:
    """A sheet can repeat one long text at no cost in its own size, so its text has a limit too."""
    size, most = 0, limits.FILE_MB.value * MB
    for row in rows:
        cells = list(map(spell_cell, row))
        size += sum(map(len, cells))
        if size > most:
            check_bytes(size, "The sheet was read only in part, and its text already")
        yield cells

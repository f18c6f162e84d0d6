import pytest

from rollbook.errors import DataError
from rollbook.marking.answers import saved
from tests.ingest.spreadsheet.sheets import write
from tests.ingest.spreadsheet.test_formats import edited


def test_a_small_file_that_repeats_a_cell_is_refused(monkeypatch):
    monkeypatch.setattr(saved, "MOST_CELLS", 1000)
    repeats = (
        '<table:table-row table:number-rows-repeated="99999"><table:table-cell table:number-columns-repeated="999"'
    )
    path = write([[7]], "worksheet.ods")
    edited(path, lambda xml: xml.replace("<table:table-row><table:table-cell", repeats), "content.xml")
    with pytest.raises(DataError, match="far more than a worksheet"):
        saved.read_saved(path)

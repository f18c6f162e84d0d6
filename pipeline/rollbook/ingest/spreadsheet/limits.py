"""How large a file may be. Each limit is checked before the work that it guards."""

from rollbook.workbooks.faults import UnreadableError as UnreadableError
from rollbook.workbooks.faults import check_limit as check_limit

MOST_FILE_BYTES = 200_000_000
MOST_UNPACKED_BYTES = 1_000_000_000
MOST_SHEETS = 500
MOST_ROWS = 2_100_000
MOST_COLUMNS = 2_100_000  # a text file may hold all its rolls on one line
MOST_CELLS = 40_000_000  # rows in use times columns in use, over all sheets
LARGEST_BY_HAND = 50_000  # cells; a larger sheet is not searched for what only people write
MOST_BLOCKS = 2_000  # separate tables on one sheet
MOST_SESSIONS = 20_000

"""`pythonw -m rollbook.desktop`, which is what a launcher runs."""

import sys

from rollbook.desktop import main

if __name__ == "__main__":
    sys.exit(main())

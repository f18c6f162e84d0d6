"""Run every benchmark in turn. `--quick` uses small sizes."""

import subprocess
import sys

BENCHMARKS = ["imports", "reports", "growth", "verdicts", "screening", "load", "waiting"]


def main() -> None:
    for name in BENCHMARKS:
        subprocess.run([sys.executable, "-m", f"benchmarks.{name}", *sys.argv[1:]], check=True)


if __name__ == "__main__":
    main()

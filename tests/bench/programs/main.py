"""Prints the figures of docs/performance.md. `scripts/bench` runs it."""
import argparse
import subprocess
import sys

import capacity
import features
import in_python
import peer
from running import BIN, Failed

# These run whole programs. The other sections are in boids-bench, which links their parts.
SECTIONS = {"live": capacity.measure_live, "audience": capacity.measure_audience,
            "peer": peer.measure, "features": features.measure, "python": in_python.measure}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", help="default: all")
    parser.add_argument("--only", default="", metavar="PATTERN",
                        help="of the features, only the rows whose names match, as 'sweep .*sir'")
    given = parser.parse_intermixed_args()
    sys.stdout.reconfigure(line_buffering=True)
    others = [name for name in given.sections if name not in SECTIONS]
    if others or not given.sections:
        code = subprocess.run([BIN / "boids-bench", *others]).returncode
        if code == 2:  # It has listed its own sections.
            print(*(f"  {name}" for name in SECTIONS), sep="\n", file=sys.stderr)
        if code != 0:
            sys.exit(code)
    for name, measure in SECTIONS.items():
        if name in given.sections or not given.sections:
            measure(given.only)


if __name__ == "__main__":
    try:
        main()
    except Failed as failure:
        sys.exit(str(failure))

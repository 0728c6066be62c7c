"""How soon the command answers."""

from statistics import median
from tempfile import TemporaryDirectory

from measure import CAIFENG, measure, print_table

if __name__ == "__main__":
    rows = [("--help", median(measure([*CAIFENG, "--help"]).wall for _ in range(9)))]
    with TemporaryDirectory() as folder:
        for command in (["demo", "--no-serve"], ["status"], ["search", "电影"]):
            rows.append((" ".join(command), measure([*CAIFENG, *command, "-w", folder]).wall))
    print_table(["Command", "Seconds"], rows)

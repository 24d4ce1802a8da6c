"""What the benchmarks share."""

import csv

from ml.tables import read_rows


def rows_of(data, name, split="dev"):
    return [row for _, row in read_rows(data / f"{name}.csv.gz") if row["split"] == split]


def write_csv(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    return path


def print_table(header, rows):
    """Print Markdown, a row as soon as it is measured."""
    print("\n| " + " | ".join(header) + " |\n|" + "---|" * len(header))
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)

"""Quality and speed of `caifeng extract` beside trafilatura, on the labelled pages of news/pages.tar.gz.

Give the Python that has trafilatura as $PEER_PYTHON, unless it is this one.
"""

import json
import os
import sys
import tarfile
import tempfile
import unicodedata
import zlib
from pathlib import Path
from statistics import mean

from measure import CAIFENG, data_folder, measure, print_table
from rapidfuzz.distance import Indel

PEER = """
import json, pathlib, sys, trafilatura
for name in sys.argv[1:]:
    if page := trafilatura.bare_extraction(pathlib.Path(name).read_bytes(), with_metadata=True, include_comments=False):
        row = {"file": name, "kind": "article", "title": page.title, "published": page.date, "text": page.text}
        print(json.dumps(row))
"""


def bare(text):
    return "".join(unicodedata.normalize("NFKC", text or "").split())


def is_held_out(page):
    """A quarter of the sites. No rule was written from their articles."""
    return zlib.crc32(page["source"].encode()) % 4 == 3


def quality(pages, found):
    def pairs(field):
        return [(bare(found.get(p["id"], {}).get(field)), bare(p[field])) for p in pages if p[field]]

    return (
        mean(Indel.normalized_similarity(said, due) for said, due in pairs("text")),
        mean(float(said == due) for said, due in pairs("title")),
        mean(float(said[:10] == due) for said, due in pairs("published")),
    )


def run(command, pages, folder):
    output = folder / "rows.jsonl"
    cost = measure([*command, *(folder / page["file"] for page in pages)], output=output)
    rows = map(json.loads, output.read_bytes().splitlines())
    return cost, {Path(row["file"]).stem: row for row in rows if row["kind"] == "article"}


def main(folder):
    with tarfile.open(data_folder(__doc__) / "news" / "pages.tar.gz") as archive:
        archive.extractall(folder, filter="data")
    index = [json.loads(line) for line in (folder / "index.jsonl").read_bytes().splitlines()]
    articles = [page for page in index if page["kind"] in ("news", "other")]
    groups = {"all": articles, "held out": list(filter(is_held_out, articles))}
    tools = {
        "caifeng": [*CAIFENG, "extract", "--json"],
        "trafilatura": [os.environ.get("PEER_PYTHON", sys.executable), "-c", PEER],
    }
    rows = []
    for tool, command in tools.items():
        cost, found = run(command, articles, folder)
        rows += [(tool, name, len(pages), *quality(pages, found), cost.cpu) for name, pages in groups.items()]
    print_table(("Reader", "Sites", "Pages", "Body F1", "Title", "Date", "CPU s, all pages"), rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

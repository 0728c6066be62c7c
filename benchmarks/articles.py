"""Quality of `caifeng extract` beside trafilatura, on the labelled pages of news/pages.tar.gz. Needs uv."""

import tempfile
import unicodedata
import zlib
from pathlib import Path
from statistics import mean

from inputs import saved_pages
from measure import CAIFENG, data_folder, peer, print_table, run
from rapidfuzz.distance import Indel


def readers():
    return {"caifeng": [*CAIFENG, "extract", "--json"], "trafilatura": peer("extract")}


def bare(text):
    return "".join(unicodedata.normalize("NFKC", text or "").split())


def is_held_out(page):
    """A quarter of the sites. No rule was written from their articles."""
    return zlib.crc32(page["source"].encode()) % 4 == 3


def quality(pages, rows):
    found = {Path(row["file"]).stem: row for row in rows if row["kind"] == "article"}

    def pairs(field):
        return [(bare(found.get(p["id"], {}).get(field)), bare(p[field])) for p in pages if p[field]]

    return (
        mean(Indel.normalized_similarity(said, due) for said, due in pairs("text")),
        mean(float(said == due) for said, due in pairs("title")),
        mean(float(said[:10] == due) for said, due in pairs("published")),
    )


def main(folder):
    articles = saved_pages(data_folder(__doc__), folder)
    groups, table = {"all": articles, "held out": list(filter(is_held_out, articles))}, []
    for tool, command in readers().items():
        rows = run([*command, *(folder / page["file"] for page in articles)]).rows
        table += [(tool, name, len(pages), *quality(pages, rows)) for name, pages in groups.items()]
    print_table(("Reader", "Sites", "Pages", "Body F1", "Title", "Date"), table)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))

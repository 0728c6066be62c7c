"""Which part of a workspace each table belongs to, and how to drop the part that can be rebuilt."""

from caifeng.messages import Message, in_context
from caifeng.store import cells, runner
from caifeng.store.database import MIGRATIONS, Database, statements

BODIES = in_context("part", "page bodies")
PAGES = in_context("part", "pages")
RECORDS = in_context("part", "records")
IDS = in_context("part", "ids")
COUNTERS = in_context("part", "counters")
FILE = in_context("part", "file")
DERIVED = in_context("part", "results")

ORIGINALS = {
    BODIES: ["bodies"],
    PAGES: ["pages"],
    in_context("part", "earlier versions"): ["earlier_pages"],
    RECORDS: ["records"],
    in_context("part", "prices and ratings"): ["history"],
    in_context("part", "episodes"): ["film_episodes"],
    in_context("part", "sightings"): ["sightings", "record_versions"],
    in_context("part", "imports"): ["imports", "import_sources", "import_pages", "imported_files"],
    in_context("part", "decisions"): [
        "decision_log",
        "decisions",
        "film_corrections",
        "topic_decisions",
        "resting_articles",
    ],
    IDS: ["issued_ids"],
    COUNTERS: ["counters"],
    in_context("part", "crawls"): [
        "crawls",
        "urls",
        "hosts",
        "silent_hosts",
        "feed_entries",
        "row_layouts",
        "row_pages",
        "bare_rows",
    ],
    in_context("part", "alerts"): ["alerts", "deliveries", "watch_marks", "backlog"],
    in_context("part", "jobs"): ["jobs"],
}
"""Observations, decisions and the ledger, by the names that users are told."""
TOPICS = ["developments", "development_terms", "placements", "story_prints", "topic_state"]
"""Results too, but only they say what a topic holds that the user merged or split."""
TEXT_INDEXES = ["search", "offer_terms"]
RESULTS = """results members film_profiles film_blocks film_cards film_bodies film_tags film_keys
    titles offer_facts exemplars product_keys offer_evidence review_evidence review_quotes
    review_opinions url_counts record_clues""".split()


GARBLED_TOPICS = (
    "development_terms WHERE length(keys) % 4 OR length(keys) != length(weights)",
    "story_prints WHERE length(clauses) % 8",
)
"""Rows whose arrays cannot be read."""


def part_of(table: str) -> Message:
    return next((part for part, tables in ORIGINALS.items() if table in tables), DERIVED)


def drop_results(db: Database) -> None:
    """Drops every result, to be worked out again when asked for. Topics that the user decided on stay."""
    with db.transaction():
        for rows in (*RESULTS, *GARBLED_TOPICS, *(cells.garbled(db, table) for table in TOPICS)):
            db.run(f"DELETE FROM {rows}")
        db.run(next(statements(MIGRATIONS / "4", "url_counts_filled.sql")))
        for table in TEXT_INDEXES:
            db.run(f"INSERT INTO {table} ({table}) VALUES ('delete-all')")
        db.run(
            """DELETE FROM developments WHERE number NOT IN (SELECT number FROM development_terms)
            OR number NOT IN (SELECT development FROM placements)
            OR topic NOT IN (SELECT number FROM issued_ids WHERE kind = 'topic')"""
        )
        db.run("DELETE FROM placements WHERE record NOT IN (SELECT n FROM records)")
        runner.reset(db, *db.indexes())

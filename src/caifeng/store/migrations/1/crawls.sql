-- Part of the ledger: each crawl's frontier, and each host's pace.

CREATE TABLE crawls (n INTEGER PRIMARY KEY, plan TEXT NOT NULL UNIQUE, last_run REAL NOT NULL);

CREATE TABLE urls (
    n INTEGER PRIMARY KEY,
    crawl INTEGER NOT NULL REFERENCES crawls,
    url TEXT NOT NULL,
    depth INTEGER NOT NULL,
    priority REAL NOT NULL,
    found_on TEXT,
    outcome TEXT,  -- NULL while it waits
    detail TEXT,
    visited REAL,
    period REAL,  -- seconds between visits to a list or a feed
    UNIQUE (crawl, url)
);

CREATE TABLE hosts (host TEXT PRIMARY KEY, not_before REAL NOT NULL) WITHOUT ROWID;

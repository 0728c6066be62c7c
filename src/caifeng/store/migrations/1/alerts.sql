-- Part of the ledger: alerts, their deliveries, and how far the watch has got. Times are Unix seconds.

CREATE TABLE alerts (
    n INTEGER PRIMARY KEY,
    watched TEXT NOT NULL,  -- the name of a subject or a price; empty for the news as a whole
    about TEXT NOT NULL,  -- such as `development 812`
    raised REAL NOT NULL,
    kind TEXT NOT NULL,
    title TEXT NOT NULL,
    body TEXT NOT NULL,
    url TEXT,
    file TEXT,
    UNIQUE (watched, about)
);

CREATE TABLE deliveries (
    recipient TEXT NOT NULL,  -- a name, never the URL
    about TEXT NOT NULL,
    alert INTEGER NOT NULL REFERENCES alerts,
    due REAL NOT NULL,
    failures INTEGER NOT NULL DEFAULT 0,
    sent REAL,
    PRIMARY KEY (about, recipient)
) WITHOUT ROWID;
CREATE INDEX deliveries_waiting ON deliveries (recipient, due) WHERE sent IS NULL;

CREATE TABLE watch_marks (name TEXT PRIMARY KEY, value NOT NULL) WITHOUT ROWID;

-- What a feed held when it was first read is not news.
CREATE TABLE backlog (
    url TEXT PRIMARY KEY,
    last_record INTEGER  -- for a feed or list itself, whose later records are news
) WITHOUT ROWID;

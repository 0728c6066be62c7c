-- Observations: what sites and files said. Times are Unix seconds.
-- Every change takes the next `revision`, so a result catches up by reading those above the last that it saw.

CREATE TABLE bodies (
    n INTEGER PRIMARY KEY,
    digest BLOB NOT NULL UNIQUE,
    zstd BLOB NOT NULL
);

CREATE TABLE pages (
    n INTEGER PRIMARY KEY,
    url TEXT NOT NULL UNIQUE,
    revision INTEGER NOT NULL UNIQUE,
    body INTEGER NOT NULL REFERENCES bodies,
    title TEXT,
    fetched REAL NOT NULL,  -- first, with this body; relative dates on the page count from then
    content_type TEXT,
    etag TEXT,
    last_modified TEXT,
    signed_in INTEGER NOT NULL,
    relevance REAL,
    confirmed REAL  -- when a later fetch last found the same body
);
CREATE INDEX pages_by_body ON pages (body);

-- What a page held before it changed.
CREATE TABLE earlier_pages (
    page INTEGER NOT NULL REFERENCES pages,
    fetched REAL NOT NULL,
    body INTEGER NOT NULL REFERENCES bodies,
    signed_in INTEGER NOT NULL,
    PRIMARY KEY (page, fetched)
) WITHOUT ROWID;

CREATE TABLE records (
    n INTEGER PRIMARY KEY,
    key BLOB NOT NULL UNIQUE,
    kind TEXT NOT NULL,
    revision INTEGER NOT NULL UNIQUE,
    origin TEXT NOT NULL,  -- the URL of the page, or the name of the file, that first gave it
    observed REAL NOT NULL,
    published REAL,
    subject TEXT,
    fields TEXT NOT NULL  -- JSON of the known fields
);
CREATE INDEX records_by_kind ON records (kind);
CREATE INDEX records_by_time ON records (kind, published) WHERE published IS NOT NULL;
CREATE INDEX records_by_subject ON records (subject) WHERE subject IS NOT NULL;

-- Every price and rating, with its time.
CREATE TABLE history (
    record INTEGER NOT NULL REFERENCES records,
    field TEXT NOT NULL,
    observed REAL NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (record, field, observed, value)
) WITHOUT ROWID;

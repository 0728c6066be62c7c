-- Part of the ledger: long jobs, each run by a process of its own.

CREATE TABLE jobs (
    n INTEGER PRIMARY KEY AUTOINCREMENT,
    slot TEXT,  -- names the purpose of a job that nobody asked for, which keeps only its latest run
    task TEXT NOT NULL,  -- JSON
    state TEXT NOT NULL,
    started REAL NOT NULL,
    ended REAL,
    stopping INTEGER NOT NULL DEFAULT 0,
    progress TEXT NOT NULL DEFAULT '',
    result TEXT  -- JSON
);
CREATE INDEX jobs_by_slot ON jobs (slot);

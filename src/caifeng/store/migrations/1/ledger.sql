-- The ledger: what was issued and done. It is never rebuilt.

CREATE TABLE counters (name TEXT PRIMARY KEY, value INTEGER NOT NULL) WITHOUT ROWID;

-- Results: all can be rebuilt from the other three parts.

-- The last revision that each result has taken in.
CREATE TABLE watermarks (result TEXT PRIMARY KEY, revision INTEGER NOT NULL) WITHOUT ROWID;

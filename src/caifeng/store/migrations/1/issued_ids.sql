-- The ledger: ids issued to films, topics and products. It is never rebuilt.

-- An id stays with the record that it was first given to, so rebuilt groups find their ids again.
CREATE TABLE issued_ids (
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    founder INTEGER NOT NULL REFERENCES records,
    successor INTEGER,  -- the id in use for the group that it was merged into
    PRIMARY KEY (kind, number)
) WITHOUT ROWID;
CREATE UNIQUE INDEX issued_ids_by_founder ON issued_ids (founder, kind);

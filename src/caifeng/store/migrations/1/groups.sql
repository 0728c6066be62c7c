-- Results: the film or product that each record belongs to.

CREATE TABLE members (
    kind TEXT NOT NULL,
    record INTEGER NOT NULL REFERENCES records,
    number INTEGER NOT NULL,  -- of an issued id
    PRIMARY KEY (kind, record)
) WITHOUT ROWID;
CREATE INDEX members_by_group ON members (kind, number);

-- Results: what buyers say of each listing, for advice.

-- Every offer, by the names that reviews may call it, with its shop's own digest of its reviews.
CREATE TABLE offer_evidence (
    record INTEGER PRIMARY KEY REFERENCES records,
    site TEXT NOT NULL,
    id TEXT,
    title TEXT NOT NULL,
    rating REAL,
    raters INTEGER,
    tags BLOB
);
CREATE INDEX offer_evidence_by_id ON offer_evidence (id);
CREATE INDEX offer_evidence_by_title ON offer_evidence (title);

CREATE TABLE review_evidence (
    n INTEGER PRIMARY KEY,
    subject TEXT NOT NULL,
    site TEXT NOT NULL,
    revision INTEGER NOT NULL,  -- of the newest review that was read
    title TEXT NOT NULL,
    kind TEXT,
    offer INTEGER REFERENCES records,  -- one of the product that was reviewed, if any is stored
    reading BLOB NOT NULL,  -- of the title
    summary BLOB NOT NULL,
    UNIQUE (subject, site)
);
CREATE INDEX review_evidence_by_offer ON review_evidence (offer, kind);

-- Apart, since ranking reads hundreds of summaries and shows a few quotations.
CREATE TABLE review_quotes (evidence INTEGER PRIMARY KEY, quotes BLOB NOT NULL);

-- Decisions: the user's judgements. They refer to observations, and no rerun overrides one.

CREATE TABLE decisions (
    revision INTEGER PRIMARY KEY,  -- from the same counter as observations, so that results notice it
    kind TEXT NOT NULL,  -- the result that it bears on: film, topic or product
    verdict TEXT NOT NULL,  -- join or split
    record INTEGER NOT NULL REFERENCES records,
    other INTEGER NOT NULL REFERENCES records,
    made REAL NOT NULL
);

-- Decisions: tags that the user gave to a film or took from it.

CREATE TABLE film_corrections (
    revision INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records,
    tag TEXT NOT NULL,
    facet TEXT NOT NULL,
    wanted INTEGER NOT NULL
);

-- Results: each merged film, ready to be shown and found.

CREATE TABLE film_cards (
    number INTEGER PRIMARY KEY,  -- of an issued id
    stamp BLOB NOT NULL,  -- a digest of all that the card was made from
    year INTEGER,
    rating REAL,
    votes INTEGER NOT NULL
);

-- Apart from the figures above, so that a search of those reads few pages.
CREATE TABLE film_bodies (number INTEGER PRIMARY KEY, json BLOB NOT NULL);

CREATE TABLE film_tags (
    tag TEXT NOT NULL,  -- folded
    number INTEGER NOT NULL,
    name TEXT NOT NULL,
    facet TEXT NOT NULL,
    score REAL NOT NULL,
    PRIMARY KEY (tag, number)
) WITHOUT ROWID;
CREATE INDEX film_tags_by_film ON film_tags (number);

-- What a film can be asked for by: its titles, its records, and their ids and URLs.
CREATE TABLE film_keys (key TEXT NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (key, number)) WITHOUT ROWID;
CREATE INDEX film_keys_by_film ON film_keys (number);

-- Results: what the matcher has understood of each film record, so that a change regroups only what it can reach.

CREATE TABLE film_profiles (
    record INTEGER PRIMARY KEY REFERENCES records,
    digest INTEGER NOT NULL,  -- of the profile
    title TEXT NOT NULL,
    id TEXT,  -- as given; reviews name their film by this or by its title
    profile BLOB NOT NULL,
    touched INTEGER NOT NULL  -- the latest revision that may have changed its group or its card
);
CREATE INDEX film_profiles_by_digest ON film_profiles (digest);
CREATE INDEX film_profiles_by_title ON film_profiles (title);
CREATE INDEX film_profiles_by_id ON film_profiles (id);
CREATE INDEX film_profiles_by_touch ON film_profiles (touched);

-- The profiles that have each blocking key.
CREATE TABLE film_blocks (key INTEGER NOT NULL, digest INTEGER NOT NULL, PRIMARY KEY (key, digest)) WITHOUT ROWID;

-- A review that is gone leaves no revision behind that would lead to its film.
CREATE TRIGGER review_moved AFTER UPDATE OF subject ON records WHEN old.subject IS NOT new.subject BEGIN
    UPDATE film_profiles SET touched = new.revision WHERE title = old.subject OR id = old.subject;
END;
CREATE TRIGGER review_removed AFTER DELETE ON records BEGIN
    UPDATE film_profiles SET touched = (SELECT value + 1 FROM counters WHERE name = 'revision')
    WHERE title = old.subject OR id = old.subject;
END;

-- So that the next catching up fills these tables.
DELETE FROM watermarks WHERE result IN ('film tagger', 'all results');

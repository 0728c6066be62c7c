-- Observations: which line of which file, or which fetch of which page, gave each record.
-- It lets a second reading of the same bytes correct the first.

CREATE TABLE sightings (
    source INTEGER NOT NULL,  -- a digest of a file's bytes, or of a page's URL
    line INTEGER NOT NULL,  -- from 1 in a file, and 0 for a page
    observed REAL NOT NULL,
    record INTEGER NOT NULL REFERENCES records,
    checksum INTEGER NOT NULL,  -- of the fields as they were read there
    PRIMARY KEY (source, line, observed, record, checksum)
) WITHOUT ROWID;
CREATE INDEX sightings_by_record ON sightings (record);

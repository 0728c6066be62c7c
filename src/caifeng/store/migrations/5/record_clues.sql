-- A result: the records by their clues. See `store/clue_index.py`.
DROP INDEX records_by_clue;
CREATE TABLE record_clues (
    clue INTEGER NOT NULL,
    record INTEGER NOT NULL,
    PRIMARY KEY (clue, record)
) WITHOUT ROWID;

-- A new clue comes with a new revision, by which it is taken in later. An old one goes at once.
CREATE TRIGGER clue_changed AFTER UPDATE OF clue ON records WHEN old.clue IS NOT new.clue BEGIN
    DELETE FROM record_clues WHERE clue = old.clue AND record = old.n;
END;
CREATE TRIGGER clue_removed AFTER DELETE ON records BEGIN
    DELETE FROM record_clues WHERE clue = old.clue AND record = old.n;
END;

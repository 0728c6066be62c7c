-- Results: articles in stories, stories in developments, developments in topics. Times are Unix seconds.
-- A story or a development has the number of the record that began it.

CREATE TABLE placements (
    record INTEGER PRIMARY KEY REFERENCES records,
    story INTEGER NOT NULL,
    development INTEGER NOT NULL,
    time REAL NOT NULL,  -- of publication, else of collection
    source TEXT,
    title TEXT NOT NULL,
    url TEXT,
    dated INTEGER NOT NULL
);
CREATE INDEX placements_by_development ON placements (development, time, story, source);
CREATE INDEX placements_by_time ON placements (time);

-- What a story's reposts are recognised by.
CREATE TABLE story_prints (story INTEGER PRIMARY KEY, time REAL NOT NULL, title INTEGER NOT NULL, clauses BLOB NOT NULL);
CREATE INDEX story_prints_by_time ON story_prints (time);

CREATE TABLE developments (
    number INTEGER PRIMARY KEY,
    topic INTEGER NOT NULL,  -- the number of an issued id
    time REAL NOT NULL,  -- the mean of its stories'
    stories INTEGER NOT NULL,
    routine INTEGER NOT NULL,
    articles INTEGER,
    first REAL,
    last REAL
);
CREATE INDEX developments_by_topic ON developments (topic, first, last, routine);
CREATE INDEX developments_by_last ON developments (last, first, articles, routine, topic);

CREATE TABLE development_terms (number INTEGER PRIMARY KEY, keys BLOB NOT NULL, weights BLOB NOT NULL);

-- How many articles each hour since 1970 brought.
CREATE TABLE collected (hour INTEGER PRIMARY KEY, articles INTEGER NOT NULL);
CREATE TRIGGER placement_added AFTER INSERT ON placements BEGIN
    INSERT INTO collected VALUES (CAST(new.time / 3600 AS INTEGER), 1) ON CONFLICT DO UPDATE SET articles = articles + 1;
END;
CREATE TRIGGER placement_removed AFTER DELETE ON placements BEGIN
    UPDATE collected SET articles = articles - 1 WHERE hour = CAST(old.time / 3600 AS INTEGER);
END;

-- `rarity`, the counts of terms, and `granularity`.
CREATE TABLE topic_state (name TEXT PRIMARY KEY, value NOT NULL);

-- Decisions: what the user said of the topic that holds a record. Regrouping leaves such a topic as it is.
CREATE TABLE topic_decisions (
    n INTEGER PRIMARY KEY,
    record INTEGER NOT NULL REFERENCES records,
    action TEXT NOT NULL,  -- name, follow, mute, merge or split
    value,
    made REAL NOT NULL
);

-- The search index holds each row's kind, so that a search of one kind reads no rows of the others. It is made anew.

DROP TABLE search;
CREATE VIRTUAL TABLE search USING fts5(title, body, kind, content = '', tokenize = 'ascii');
DELETE FROM watermarks WHERE result IN ('search', 'all results');

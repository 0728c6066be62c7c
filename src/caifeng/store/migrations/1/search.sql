-- A result: the search index. Each row's id is the revision of a page or a record, so one that has changed since
-- matches nothing. Its text is tokens of our own, with spaces between.

CREATE VIRTUAL TABLE search USING fts5(title, body, content = '', tokenize = 'ascii');

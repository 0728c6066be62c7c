-- Results: what each offer's title says, the index of its words, and what new offers are matched against.

CREATE TABLE titles (record INTEGER PRIMARY KEY REFERENCES records, title BLOB NOT NULL);

-- What searches filter and sort by. It is kept narrow, since one search may pass over a tenth of it.
CREATE TABLE offer_facts (
    record INTEGER PRIMARY KEY REFERENCES records,
    brand TEXT,
    shop TEXT NOT NULL,
    price REAL,  -- in yuan
    unit_price REAL,
    opinion REAL,
    sold_out INTEGER NOT NULL
);

CREATE VIRTUAL TABLE offer_terms USING fts5(terms, content = '', tokenize = 'ascii', detail = none, columnsize = 0);
CREATE VIRTUAL TABLE offer_term_counts USING fts5vocab(offer_terms, row);

-- The few offers that stand for a product, and their blocking keys.
CREATE TABLE exemplars (product INTEGER, record INTEGER, PRIMARY KEY (product, record)) WITHOUT ROWID;
CREATE TABLE product_keys (key INTEGER, record INTEGER, PRIMARY KEY (key, record)) WITHOUT ROWID;

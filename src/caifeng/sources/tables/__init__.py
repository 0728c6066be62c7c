"""The one reader of tables: a binary stream to rows (`formats`), then rows to records (`layout`)."""

"""The workspace's SQLite file. All SQL is here."""

"""The user's files, in and out."""

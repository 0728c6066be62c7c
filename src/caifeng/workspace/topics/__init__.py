"""News topics."""

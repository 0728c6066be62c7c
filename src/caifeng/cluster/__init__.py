"""Runs pure functions, and a crawl's fetching and parsing, in other processes or on other machines."""

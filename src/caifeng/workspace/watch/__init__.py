"""Collecting on a schedule, alerts and briefings."""

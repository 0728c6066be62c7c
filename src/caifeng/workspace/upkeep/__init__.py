"""Backing up, checking and pruning a workspace."""

"""`caifeng vectors`."""

from caifeng.cli.common import group

app = group("Word vectors: train them, and find the nearest words.")

"""`caifeng topics`."""

from caifeng.cli.common import group

app = group("News: topics and their heat.")

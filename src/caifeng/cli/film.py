"""`caifeng film`."""

from caifeng.cli.common import group

app = group("Films and TV: merged records and flat tags.")

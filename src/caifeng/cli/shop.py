"""`caifeng shop`."""

from caifeng.cli.common import group

app = group("Shops: the same product across shops.")

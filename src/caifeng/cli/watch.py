"""`caifeng watch`."""

from caifeng.cli.common import group

app = group()

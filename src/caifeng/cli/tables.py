"""`caifeng import` and `caifeng export`."""

from caifeng.cli.common import group

app = group()

"""`caifeng extract`."""

from caifeng.cli.common import group

app = group()

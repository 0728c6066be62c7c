"""`caifeng demo`."""

from caifeng.cli.common import group

app = group()

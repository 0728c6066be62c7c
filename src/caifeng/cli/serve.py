"""`caifeng serve`."""

from caifeng.cli.common import group

app = group()

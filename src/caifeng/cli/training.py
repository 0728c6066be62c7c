"""`caifeng reviews train`."""

from caifeng.cli.common import group

app = group()

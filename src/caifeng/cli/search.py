"""`caifeng search` and `caifeng status`."""

from caifeng.cli.common import group

app = group()

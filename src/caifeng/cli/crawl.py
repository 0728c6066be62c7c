"""`caifeng crawl` and the commands around it."""

from caifeng.cli.common import group

app = group()

"""`caifeng reviews`."""

from caifeng.cli.common import group

app = group("Reviews: what people praise and fault.")

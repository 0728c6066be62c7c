"""`caifeng reviews`."""

from caifeng.cli import training
from caifeng.cli.common import group

app = group("Reviews: what people praise and fault.")
app.add_typer(training.app)

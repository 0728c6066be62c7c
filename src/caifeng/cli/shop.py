"""`caifeng shop`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from caifeng.cli.common import ColumnOption, JsonOption, WorkspaceOption, chosen_columns, group, opened, show
from caifeng.errors import UsageError

if TYPE_CHECKING:
    from caifeng.records import Offer

app = group("Shops: the same product across shops.")


@app.command()
def match(
    pairs: Annotated[Path, typer.Option(metavar="FILE", help="A table with the columns left and right.")],
    column: ColumnOption = None,
    as_json: JsonOption = False,
) -> None:
    """Say whether two offers are the same product, variants or different."""
    with opened(None) as ws:
        show(
            ws.shop.match(pairs, columns=chosen_columns(column)),
            as_json,
            {
                "Id": lambda row: row.id,
                "Relation": lambda row: row.relation,
                "Offers": lambda row: f"{row.left}\n{row.right}",
                "Evidence": lambda row: row.evidence,
            },
        )


@app.command()
def search(
    query: Annotated[list[str] | None, typer.Argument(help="What you want, as in 3000以内 手机.")] = None,
    queries: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of queries instead.")] = None,
    each_offer: Annotated[bool, typer.Option("--each-offer", help="Rank offers, not products.")] = False,
    limit: Annotated[int, typer.Option(min=1, help="The most results for a query.")] = 10,
    column: ColumnOption = None,
    workspace: WorkspaceOption = None,
    as_json: JsonOption = False,
) -> None:
    """Find stored products, each with every shop's offer."""
    if bool(query) == bool(queries):
        raise UsageError("Give either a query or --queries FILE.")
    with opened(workspace) as ws:
        if queries:
            answers = ws.shop.search_file(queries, each_offer=each_offer, limit=limit, columns=chosen_columns(column))
        else:
            answers = iter([ws.shop.search(" ".join(query or ()), each_offer=each_offer, limit=limit)])
        if as_json:
            show(answers, as_json, {})
            return
        for answer in answers:
            show(
                answer.results,
                as_json,
                {
                    "Id": lambda hit: hit.id,
                    "Title": lambda hit: hit.title,
                    "Offers": lambda hit: "\n".join(map(_offer_line, hit.offers)),
                },
                title=answer.query,
            )


def _offer_line(offer: "Offer") -> str:
    price = "no price" if offer.price is None else f"{offer.price:,.2f} {offer.currency or ''}".strip()
    stock = "out of stock" if offer.in_stock is False else None
    seen = f"{offer.observed:%Y-%m-%d}" if offer.observed else None
    return "  ".join(filter(None, (price, offer.seller or offer.site, stock, seen)))

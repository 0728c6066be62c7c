"""The demo's page of results."""

from __future__ import annotations

from typing import TYPE_CHECKING

from caifeng.output.charts import Series, bar_chart
from caifeng.output.html import render
from caifeng.output.wording import Wording
from caifeng.reviews.report.views import Figures
from caifeng.workspace.topic_pages import curve_chart

if TYPE_CHECKING:
    from caifeng.workspace.demo import Demo


def demo_page(demo: Demo) -> str:
    t, hottest = Wording(demo.reviews.language), demo.topics[:6]
    heat = [Series(t("demo.heat"), [topic.heat for topic in hottest])]
    return render(
        "demo.html",
        language=t.language,
        demo=demo,
        figures=Figures(demo.reviews),
        heat=bar_chart([topic.headline for topic in hottest], heat, title=t("demo.heat")),
        curves=curve_chart(hottest[:3], demo.curves, t("demo.curves")),
    )

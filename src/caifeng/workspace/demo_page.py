"""The demo's page of results."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from datetime import timedelta
from typing import TYPE_CHECKING

from caifeng.output.charts import Series, bar_chart, line_chart
from caifeng.output.html import render
from caifeng.output.wording import Wording
from caifeng.reviews.report.views import Figures

if TYPE_CHECKING:
    from caifeng.news.heat import Topic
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
        curves=line_chart(*_articles_by_day(hottest[:3]), title=t("demo.curves")),
    )


def _articles_by_day(topics: Sequence[Topic]) -> tuple[list[str], list[Series]]:
    dated = [
        Counter(story.published.date() for story in topic.stories if story.published for _ in story.sources)
        for topic in topics
    ]
    first, last = min(map(min, dated)), max(map(max, dated))
    days = [first + timedelta(days=n) for n in range((last - first).days + 1)]
    series = [Series(topic.headline, [own[day] for day in days]) for topic, own in zip(topics, dated, strict=True)]
    return [f"{day:%m-%d}" for day in days], series

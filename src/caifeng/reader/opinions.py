"""Finds the opinions in a review: what is judged, in which words, and whether well or badly."""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Literal, NamedTuple, get_args

import numpy as np

from caifeng.reader.network import Network, Passage, Scores, bundled
from caifeng.reader.spans import Span, decode, pieces, span_means

Polarity = Literal["positive", "negative", "neutral"]
POLARITIES: tuple[Polarity, ...] = get_args(Polarity)

FILM_CATEGORIES = tuple("剧情 演技 画面 音乐 角色 台词 导演 动作 幽默 情感 主题".split())
GOODS_CATEGORIES = tuple(
    """
    质量 价格 赠品 物流 包装 服务 真伪 品牌 外观 尺寸 使用 功效 功能 气味 屏幕 续航 性能 拍照 音质 影音 信号 系统
    存储 散热 噪音 按键 解锁 能耗 安装 肤感 成分 新鲜 内容 文笔 印刷 面料 版型 房间 设施 卫生 位置 环境 餐饮 口味 分量
    """.split()
)
CATEGORIES = ("整体", "其他", *FILM_CATEGORIES, *GOODS_CATEGORIES)

_EMOTICON = re.compile(r"\[\w{1,10}\]")


class Judgement(NamedTuple):
    """Spans are offsets into the text as given, the end excluded."""

    span: tuple[int, int]
    polarity: Polarity
    category: str
    aspect: tuple[int, int] | None
    """None when the aspect is implied, as price is by `很便宜`."""
    confidence: float


def judgements(
    texts: Sequence[str], categories: Sequence[str] = CATEGORIES, network: Network | None = None
) -> list[list[Judgement]]:
    """Returns each text's judgements in their order, each filed under one of `categories`."""
    parts = [(number, *piece) for number, text in enumerate(texts) for piece in pieces(without_emoticons(text))]
    allowed = np.isin(CATEGORIES, categories)
    found: list[list[Judgement]] = [[] for _ in texts]
    for positions, scores in (network or bundled("opinions")).read([Passage(piece) for *_, piece in parts]):
        for row, span, category, aspect in _linked(scores, allowed):
            number, offset, _ = parts[positions[row]]
            named = (offset + aspect.start, offset + aspect.end) if aspect else None
            place = offset + span.start, offset + span.end
            found[number].append(Judgement(place, POLARITIES[span.label], category, named, span.confidence))
    return [sorted(some, key=lambda one: one.span) for some in found]


def without_emoticons(text: str) -> str:
    """Blanks codes such as `[辣眼睛]`, whose words are not the writer's, and keeps the offsets."""
    return _EMOTICON.sub(lambda code: " " * len(code[0]), text) if "[" in text else text


def _linked(
    scores: Mapping[str, Scores], allowed: np.typing.NDArray[np.bool_]
) -> Iterator[tuple[int, Span, str, Span | None]]:
    """Yields the row, the span and the category of each opinion, once for each aspect that it points to."""
    opinions = [(row, span) for row, some in enumerate(decode(scores["edges"], scores["polarity"])) for span in some]
    if not opinions:
        return
    aspects, width = decode(scores["aspects"]), scores["edges"].shape[1]
    starts, ends = np.array([(row * width + span.start, row * width + span.end) for row, span in opinions]).T
    categories = (span_means(scores["category"], starts, ends) * allowed).argmax(axis=1).tolist()
    pointers = span_means(scores["pointer"], starts, ends).tolist()
    for (row, span), category, pointer in zip(opinions, categories, pointers, strict=True):
        shares = [sum(pointer[aspect.start : aspect.end]) for aspect in aspects[row]]
        least = max(pointer[-1], *shares, 0) / 2
        chosen = [aspect for aspect, share in zip(aspects[row], shares, strict=True) if share > least]
        if not chosen:
            yield row, span, CATEGORIES[category], None
        for aspect in chosen:
            if len(chosen) > 1:  # as in 屏幕和音质都很好, where each aspect has a category of its own
                category = (scores["category"][row, aspect.start : aspect.end].sum(axis=0) * allowed).argmax()
            yield row, span, CATEGORIES[category], aspect

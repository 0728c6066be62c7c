"""Runs a bundled network over texts, a character at a time."""

import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from caifeng.batches import batched

Scores = NDArray[np.float32]

MODELS = Path(__file__).with_name("models")
_STEP = 4
_BATCH_CHARACTERS = 2048  # ONNX Runtime keeps the memory of its largest batches
_MANY = 200
"""From so many passages up, all cores read."""


class Passage(NamedTuple):
    """A text short enough for a network to read at once."""

    text: str
    marks: Sequence[int] = ()
    """A hint for each character, such as whether it is part of the subject. None given means zeros."""


class Network:
    """An ONNX graph that takes code points and marks, and gives probabilities under the names of its outputs."""

    def __init__(self, path: Path) -> None:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1  # the graphs are too small to share; batches are spread over cores instead
        self._session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
        self._outputs = [output.name for output in self._session.get_outputs()]

    def read(self, passages: Sequence[Passage]) -> Iterator[tuple[list[int], Mapping[str, Scores]]]:
        """Yields batches in any order: the passages' positions, and each output with a row for each of them."""

        def run(positions: list[int]) -> tuple[list[int], Mapping[str, Scores]]:
            characters, marks = encode([passages[position] for position in positions])
            outputs = self._session.run(None, {"characters": characters, "marks": marks})
            return positions, dict(zip(self._outputs, outputs, strict=True))

        work = batches(passages, _BATCH_CHARACTERS)
        if len(passages) < _MANY:
            yield from map(run, work)
            return
        threads = os.cpu_count() or 1
        with ThreadPoolExecutor(threads) as pool:  # ONNX Runtime releases the GIL
            for some in batched(work, 8 * threads):  # so that unread scores cannot pile up
                yield from pool.map(run, some)


@cache
def bundled(name: str) -> Network:
    return Network(MODELS / f"{name}.onnx")


def batches(passages: Sequence[Passage], characters: int) -> Iterator[list[int]]:
    """Groups positions by padded width, so that a text's result never depends on the texts beside it."""
    by_width = defaultdict(list)
    for position, passage in enumerate(passages):
        by_width[_width(passage)].append(position)
    for width, positions in by_width.items():
        size = max(1, characters // width)
        for start in range(0, len(positions), size):
            yield positions[start : start + size]


def encode(batch: Sequence[Passage]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Returns the code points and marks of one batch. Each row ends in at least one zero."""
    width = _width(batch[0])
    padded = "".join(passage.text.ljust(width, "\0") for passage in batch)
    characters = np.frombuffer(padded.encode("utf-32-le", "replace"), "<u4").reshape(-1, width).astype(np.int64)
    marks = np.zeros_like(characters)
    for row, passage in enumerate(batch):
        if passage.marks:
            marks[row, : len(passage.marks)] = passage.marks
    return characters, marks


def _width(passage: Passage) -> int:
    return (len(passage.text) // _STEP + 1) * _STEP

"""Writes a reader as ONNX, with its weights as bytes: that makes it a quarter of the size and three times as fast."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from networks import Reader, Student
from torch import Tensor, nn

from caifeng.reader.network import Passage, encode

_STEP, _ZERO = 1 / 24, 128
"""Normalised states become bytes on one fixed scale, so that a text's result never depends on its batch."""
_LARGEST_WEIGHT = 63
"""With larger ones, sums overflow on x86 processors without VNNI."""


def export(readers: Sequence[Reader], path: Path) -> None:
    """The graph gives the mean of the readers' probabilities."""
    from onnxruntime.quantization import quantize_dynamic

    students = [_in_bytes(reader) for reader in readers if isinstance(reader.encoder, Student)]
    inputs = tuple(map(torch.from_numpy, encode([Passage("一二三四五")] * 2)))
    axes = {name: {0: "texts", 1: "width"} for name in ("characters", "marks")}
    names = {"input_names": list(axes), "output_names": list(readers[0].heads), "dynamic_axes": axes}
    torch.onnx.export(_Probabilities(students or readers).eval(), inputs, path, opset_version=17, dynamo=False, **names)
    if not students:
        quantize_dynamic(path, path, op_types_to_quantize=["MatMul"], per_channel=True)


def _in_bytes(reader: Reader) -> Reader:
    encoder = reader.encoder
    encoder.characters, encoder.pairs = _ByteVectors(encoder.characters), _ByteVectors(encoder.pairs)
    encoder.convolutions = nn.ModuleList(_ByteLinear(one.linear, one.windows) for one in encoder.convolutions)
    for name, layer in list(reader.outputs.named_modules()):
        if isinstance(layer, nn.Linear):
            reader.outputs.set_submodule(name, _ByteLinear(layer))
    return reader


class _Probabilities(nn.Module):
    def __init__(self, readers: Sequence[Reader]) -> None:
        super().__init__()
        self.readers = nn.ModuleList(readers)

    def forward(self, characters: Tensor, marks: Tensor) -> tuple[Tensor, ...]:
        answers = ([scores.softmax(-1) for scores in reader(characters, marks)] for reader in self.readers)
        return tuple(
            sum(rest, first) / (len(rest) + 1) if rest else first for first, *rest in zip(*answers, strict=True)
        )


def _quantised(weights: Tensor, largest: int) -> tuple[Tensor, Tensor]:
    """Returns each row as bytes, and its scale."""
    scales = weights.detach().abs().amax(1, keepdim=True).clamp(min=1e-6) / largest
    return (weights.detach() / scales).round().to(torch.int8), scales


class _ByteVectors(nn.Module):
    def __init__(self, vectors: nn.Embedding) -> None:
        super().__init__()
        self.num_embeddings = vectors.num_embeddings
        self.steps, self.scales = map(nn.Buffer, _quantised(vectors.weight, 127))

    def forward(self, rows: Tensor) -> Tensor:
        return self.steps[rows].float() * self.scales[rows]


class _ByteLinear(nn.Module):
    def __init__(self, linear: nn.Linear, windows: Callable[[Tensor, int], Tensor] = lambda states, _: states) -> None:
        super().__init__()
        steps, scales = _quantised(linear.weight, _LARGEST_WEIGHT)
        self.steps, self.scales = nn.Buffer(steps.T.contiguous()), nn.Buffer(scales[:, 0] * _STEP)
        self.bias, self.windows = linear.bias, windows
        # As a weight it is stored once, and ONNX Runtime then sees that all outputs read the same bytes.
        self.zero = nn.Buffer(torch.tensor(_ZERO, dtype=torch.uint8))

    def forward(self, states: Tensor) -> Tensor:
        windows = self.windows(_Bytes.apply(states, self.zero), _ZERO)
        return _ByteProduct.apply(windows, self.zero, self.steps, self.scales, self.bias)


class _Bytes(torch.autograd.Function):
    @staticmethod
    def forward(_, states: Tensor, zero: Tensor) -> Tensor:
        return (states / _STEP + zero).round().clamp(0, 255).to(torch.uint8)

    @staticmethod
    def symbolic(graph, states, zero):
        step = graph.op("Constant", value_t=torch.tensor(_STEP))
        return graph.op("QuantizeLinear", states, step, zero).setType(states.type().with_dtype(torch.uint8))


class _ByteProduct(torch.autograd.Function):
    @staticmethod
    def forward(_, states: Tensor, zero: Tensor, steps: Tensor, scales: Tensor, bias: Tensor) -> Tensor:
        return (states.float() - zero) @ steps.float() * scales + bias

    @staticmethod
    def symbolic(graph, states, zero, steps, scales, bias):
        """ONNX Runtime's own operator, which scales each sum while it is still in the processor's cache."""
        one = graph.op("Constant", value_t=torch.tensor(1.0))
        no_offset = graph.op("Constant", value_t=torch.tensor(0, dtype=torch.int8))
        inputs = states, steps, one, scales, zero, no_offset, bias
        kind = states.type().with_dtype(torch.float32).with_sizes([None] * states.type().dim())
        return graph.op("com.microsoft::MatMulIntegerToFloat", *inputs).setType(kind)

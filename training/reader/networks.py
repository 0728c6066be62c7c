"""The teacher, the student, and the output layers that they share."""

import unicodedata
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

import opencc
import torch
from torch import Tensor, nn
from transformers import BertModel, BertTokenizer

PRETRAINED = "google-bert/bert-base-chinese"
_CHARACTERS = 8110
"""The pretrained vocabulary lists its single characters first."""
_CODE_POINTS = 0x20000
_REACH = 48
_PAIR_SIZE = 32


class Head(NamedTuple):
    """An output: a class for each character, a class for the text, or for each character a pointer to another."""

    over: Literal["characters", "text", "pairs"]
    classes: int = 0
    weight: float = 1.0


class Reader(nn.Module):
    """An encoder with its output layers. Looks code points up itself, so the exported graph needs no vocabulary."""

    def __init__(self, encoder: "Teacher | Student", heads: Mapping[str, Head]) -> None:
        super().__init__()
        self.encoder, self.heads = encoder, heads
        self.register_buffer("rows", _vocabulary())
        layers = {"characters": nn.Linear, "text": _Pooled, "pairs": _Pointer}
        self.outputs = nn.ModuleList(layers[head.over](encoder.width, head.classes) for head in heads.values())

    def forward(self, characters: Tensor, marks: Tensor) -> tuple[Tensor, ...]:
        states = self.encoder(self.rows[characters.clamp(max=_CODE_POINTS - 1)].long(), marks)
        return tuple(output(states).float() for output in self.outputs)


class Teacher(nn.Module):
    """The lower layers of BERT, reading one character a token. Only the top four learn."""

    width = 768

    def __init__(self, layers: int) -> None:
        super().__init__()
        self.bert = _pretrained(layers)
        self.marks = nn.Embedding(64, self.width)
        nn.init.zeros_(self.marks.weight)
        self.bert.requires_grad_(False)
        self.bert.encoder.layer[-4:].requires_grad_(True)

    def forward(self, rows: Tensor, marks: Tensor) -> Tensor:
        rows = nn.functional.pad(rows.masked_fill(rows == 0, 102), (1, 0), value=101)  # [SEP] and [CLS]
        states = self.bert.embeddings(rows)
        for number, layer in enumerate(self.bert.encoder.layer):
            if number == len(self.bert.encoder.layer) - 4:
                states = states + 10 * self.marks(nn.functional.pad(marks, (1, 0)))
            states = layer(states)
        return states[:, 1:]


class Student(nn.Module):
    """Vectors of characters and of hashed pairs of them, and a stack of dilated convolutions."""

    def __init__(self, size: int, pairs: int, dilations: Sequence[int], dropout: float) -> None:
        super().__init__()
        self.width, self.dropout = size, dropout
        vectors = _pretrained(0).embeddings.word_embeddings.weight.detach()[:_CHARACTERS]
        vectors = vectors - vectors.mean(0)
        vectors = vectors @ torch.linalg.svd(vectors, full_matrices=False).Vh[:size].T
        self.characters = nn.Embedding.from_pretrained(nn.functional.layer_norm(vectors, (size,)), freeze=False)
        self.pairs, self.marks = nn.Embedding(pairs, _PAIR_SIZE), nn.Embedding(64, size)
        nn.init.zeros_(self.pairs.weight)
        nn.init.zeros_(self.marks.weight)
        self.gist = nn.Linear(size, size)
        self.convolutions = nn.ModuleList(Convolution(size, dilation) for dilation in dilations)

    def forward(self, rows: Tensor, marks: Tensor) -> Tensor:
        pairs = self.pairs((nn.functional.pad(rows[:, :-1], (1, 0)) * 8111 + rows) % self.pairs.num_embeddings)
        states = self._dropped(self.characters(rows), whole=0.04) + (4 * self.marks.weight)[marks]
        pairs = 6 * self._dropped(pairs, whole=0.4)  # they start from nothing, so they must learn faster
        states = states + nn.functional.pad(pairs, (self.width - _PAIR_SIZE, 0))
        for number, convolution in enumerate(self.convolutions):
            if number == len(self.convolutions) - 2:  # the last layers also see the gist of the whole text
                states = states + self.gist(_normalised(states.amax(1, keepdim=True)))
            states = states + convolution(self._dropped(_normalised(states))).relu()
        return self._dropped(_normalised(states))

    def _dropped(self, states: Tensor, whole: float = 0) -> Tensor:
        """Drops whole positions, or else the same features at every position, which costs far fewer random numbers."""
        if not self.training:
            return states
        rows, width, size = states.shape
        shape, rate = ((rows, width, 1), whole) if whole else ((rows, 1, size), self.dropout)
        return states * nn.functional.dropout(torch.ones(shape), rate)


class Convolution(nn.Module):
    """Written as a matrix product, which both PyTorch and ONNX Runtime do several times faster on a CPU."""

    def __init__(self, size: int, dilation: int) -> None:
        super().__init__()
        self.linear, self.dilation = nn.Linear(3 * size, size), dilation

    def forward(self, states: Tensor) -> Tensor:
        return self.linear(self.windows(states.to(torch.get_autocast_dtype("cpu"))))

    def windows(self, states: Tensor, outside: int = 0) -> Tensor:
        padded = nn.functional.pad(states, (0, 0, self.dilation, self.dilation), value=outside)
        return torch.cat([padded[:, : -2 * self.dilation], states, padded[:, 2 * self.dilation :]], dim=2)


def _normalised(states: Tensor) -> Tensor:
    """Spelt out, since ONNX Runtime's own layer normalisation would take longer than the convolutions."""
    return states * ((states * states).mean(2, keepdim=True) + 1e-5).sqrt().reciprocal()


class _Pooled(nn.Module):
    def __init__(self, width: int, classes: int) -> None:
        super().__init__()
        self.attention, self.output = nn.Linear(width, 1), nn.Linear(2 * width, classes)

    def forward(self, states: Tensor) -> Tensor:
        attended = (self.attention(states).softmax(1) * states).sum(1)
        return self.output(torch.cat([attended, states.amax(1)], dim=1))


class _Pointer(nn.Module):
    """The last position, which is always padding, stands for none."""

    def __init__(self, width: int, size: int) -> None:
        super().__init__()
        self.query, self.key = nn.Linear(width, size), nn.Linear(width, size)
        self.distance = nn.Parameter(-torch.arange(-_REACH, _REACH + 1).abs().float().log1p())
        self.none = nn.Linear(width, 1)

    def forward(self, states: Tensor) -> Tensor:
        places = torch.arange(states.shape[1])
        distances = (places[None, :-1] - places[:, None]).clamp(-_REACH, _REACH) + _REACH
        scores = self.query(states) @ self.key(states)[:, :-1].transpose(1, 2) / 4
        return torch.cat([scores + self.distance[distances], self.none(states).float()], dim=2)


def _pretrained(layers: int) -> BertModel:
    return BertModel.from_pretrained(
        PRETRAINED,
        num_hidden_layers=layers,
        add_pooling_layer=False,
        attn_implementation="eager",
        attention_probs_dropout_prob=0.0,
        hidden_dropout_prob=0.0,
    )


def _vocabulary() -> Tensor:
    """Maps each code point to its row, folding traditional, full-width and capital characters."""
    known = {token: row for token, row in BertTokenizer.from_pretrained(PRETRAINED).vocab.items() if row < _CHARACTERS}
    known |= {"“": known['"'], "”": known['"'], "‘": known["'"], "’": known["'"], "…": known["."], "—": known["-"]}
    simplified = opencc.OpenCC("t2s").convert
    rows = torch.full((_CODE_POINTS,), known["[UNK]"], dtype=torch.int16)
    for point in range(1, _CODE_POINTS):
        character = chr(point)
        if "一" <= character <= "鿿":
            character = simplified(character)
        elif character.isspace() or character in ",!?;:":
            character = {",": "，", "!": "！", "?": "？", ";": "；", ":": "："}.get(character, "[unused1]")
        elif character not in "，！？；：…":
            character = unicodedata.normalize("NFKC", character).lower()
        if character in known:
            rows[point] = known[character]
    rows[0] = 0
    return rows

import shlex
import sys

import pytest

from caifeng import CaifengError, extras


@pytest.mark.parametrize(
    ("package", "extra"),
    [("playwright", "browser"), ("distributed", "cluster"), ("gensim", "train"), ("torch", "train")],
)
@pytest.mark.parametrize(
    ("installed", "installer"),
    [
        ({"pip"}, ["/my venv/python", "-m", "pip", "install"]),
        (set(), ["uv", "pip", "install", "--python", "/my venv/python"]),
    ],
)
def test_a_missing_extra_names_the_command_that_installs_it(package, extra, installed, installer, monkeypatch):
    monkeypatch.setattr(extras, "find_spec", installed.__contains__)
    monkeypatch.setattr(sys, "executable", "/my venv/python")
    with pytest.raises(CaifengError, match=f"^This needs {package}, from the extra `{extra}`") as raised:
        extras.require(package, "This")
    *command, requirement = shlex.split(str(raised.value).partition(": ")[2])
    assert command == installer
    assert requirement.startswith(f"{package}>=")

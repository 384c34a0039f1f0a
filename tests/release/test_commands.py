"""Every command keeps its flags and its arguments, and demands nothing more."""

import pytest
from release.support import recorded
from typer.main import get_command

from discdash.cli import build_app

COMMANDS = recorded("commands")


def described(command):
    """Options by each spelling, with what they take; then the arguments, in order."""

    def takes(each):
        if getattr(each, "is_flag", False):
            return "flag"
        return "values" if each.multiple or each.nargs == -1 else "value"

    options = [each for each in command.params if each.param_type_name == "option"]
    return {
        "options": {
            name: takes(each) for each in options for name in each.opts + each.secondary_opts
        },
        "arguments": [takes(each) for each in command.params if each not in options],
        "required": sum(each.required for each in command.params),
    }


@pytest.fixture(scope="module")
def root():
    return get_command(build_app())


@pytest.mark.parametrize("words", COMMANDS)
def test_a_command_takes_what_it_took(root, words):
    command = root
    for word in words.split()[1:]:
        command = command.commands[word]
    now, then = described(command), COMMANDS[words]
    assert now["required"] <= then["required"]
    assert len(now["arguments"]) >= len(then["arguments"])
    taken = now["options"] | dict(enumerate(now["arguments"]))
    for name, kind in (then["options"] | dict(enumerate(then["arguments"]))).items():
        assert taken.get(name) in (kind, kind.replace("value", "values")), name

import pytest

from trainer.cli import main
from trainer.data.view_set import load_view_set


@pytest.fixture
def run_import(tmp_path, capsys):
    """Run `import`, and return the view set and what the command printed."""

    def run(source, path, *options, room_type="bedroom", out="views"):
        words = ["import", source, path, "--type", room_type, "--out", tmp_path / out, "--force", *options]
        code, printed = main(list(map(str, words))), capsys.readouterr()
        assert code == 0, printed.err
        return load_view_set(tmp_path / out), printed.out

    return run


@pytest.fixture
def refusal(capsys):
    """Run a command that must fail as bad input, and return its message."""

    def run(*words):
        assert main(list(map(str, words))) == 2
        return capsys.readouterr().err.splitlines()[-1]

    return run

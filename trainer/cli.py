"""The `roomsmith-trainer` command. Each command imports what it needs, so `train` runs on a bare server."""

import sys
from collections.abc import Sequence

from engine.io.command_line import new_program, run_program
from trainer.commands import evaluation, train, views

cli = new_program(help="Make view sets, train layout models on them, and evaluate the models.")

for command in (views.synth, views.import_, views.merge, views.inspect, train.train, train.settings):
    cli.command(command.__name__.rstrip("_"))(command)
for command in (evaluation.evaluate, evaluation.compare, evaluation.heat_map):
    cli.command()(command)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    words = sys.argv[1:] if arguments is None else arguments
    return run_program(cli, "roomsmith-trainer", words or ["--help"])


if __name__ == "__main__":
    sys.exit(main())

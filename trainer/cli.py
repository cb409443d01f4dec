"""The `roomsmith-trainer` command. Each command imports what it needs, so `train` runs on a bare server."""

import sys
from collections.abc import Sequence

from engine.io.command_line import new_program, run_program
from trainer.commands import evaluation, train, views

cli = new_program(help="Make view sets, train layout models on them, and evaluate the models.")

cli.command()(views.synth)
cli.command("import")(views.import_)
cli.command()(views.merge)
cli.command()(views.inspect)
cli.command()(train.train)
cli.command()(train.settings)
cli.command()(evaluation.evaluate)
cli.command()(evaluation.compare)
cli.command()(evaluation.heat_map)


def main(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit code."""
    words = sys.argv[1:] if arguments is None else arguments
    return run_program(cli, "roomsmith-trainer", words or ["--help"])


if __name__ == "__main__":
    sys.exit(main())

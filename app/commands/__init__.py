"""The subcommands of `roomsmith`."""

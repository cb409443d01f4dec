"""The window, rendering and the `roomsmith` command."""

"""What connects the state, the widgets and the engine: commands, undo, files and background work."""

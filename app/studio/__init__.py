"""Between the widgets and the engine: undo, worker threads, the gallery and files."""

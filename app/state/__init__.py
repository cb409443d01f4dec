"""What the window shows and how it changes: frozen values and plain functions, with no Qt."""

"""Files, archives, images, JSON, lengths and the terminal: plumbing that knows nothing of rooms."""

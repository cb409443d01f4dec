"""One reader for each kind of source. Each has `open_source(path, options) -> Source`."""

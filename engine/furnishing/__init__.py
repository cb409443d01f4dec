"""From a semantic volume to furniture: instances, retrieval and placement."""

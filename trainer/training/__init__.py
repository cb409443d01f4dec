"""The training loop, its settings and checkpoints, and the two presets."""

"""View sets: what they hold, and how they are photographed, batched and shown."""

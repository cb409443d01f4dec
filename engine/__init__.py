"""From a room and a latent to a furnished scene and its files. No Qt, no VTK."""

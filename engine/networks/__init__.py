"""The generators that turn a latent and a room into a volume, and their files."""

"""The semantic volume, and how its grid lies over a room."""

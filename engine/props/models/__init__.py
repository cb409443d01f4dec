"""The small things that are made by code. Each is drawn about the middle of its base, facing -Y."""

"""Small inputs, each of which once gave a wrong result."""

from pathlib import Path

ROOMS = Path(__file__).parent / "rooms"

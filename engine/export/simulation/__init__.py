"""Rooms and homes for simulators and games."""

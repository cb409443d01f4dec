"""The meshes of a scene: its shell, doors, windows and decor around the pieces."""

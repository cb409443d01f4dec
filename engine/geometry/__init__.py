"""Footprints, walls, openings and meshes as shapes, with no knowledge of furniture."""

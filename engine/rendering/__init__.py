"""Ray-cast frames of meshes: colour, depth and masks, with no display."""

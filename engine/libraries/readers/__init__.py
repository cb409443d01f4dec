"""From the mesh files of users' libraries to parts that can be drawn."""

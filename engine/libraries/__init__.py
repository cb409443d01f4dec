"""Users' furniture libraries: Sweet Home 3D, ShapeNetCore, 3D-FUTURE and folders of meshes."""

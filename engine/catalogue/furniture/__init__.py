"""The built-in furniture, drawn by code."""

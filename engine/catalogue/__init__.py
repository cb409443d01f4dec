"""Furniture models: the built-in ones and the ways to look them up."""

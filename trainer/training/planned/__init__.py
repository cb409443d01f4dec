"""The default preset: a planner, and then a generator that draws its sketches."""

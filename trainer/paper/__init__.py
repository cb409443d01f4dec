"""The networks and experiments of the paper, as published."""

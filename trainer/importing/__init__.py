"""View sets from real captures, data sets and scene files."""

"""What a person can do to a room and its pieces by hand."""

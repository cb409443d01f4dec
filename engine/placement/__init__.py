"""From matched instances to pieces that stand soundly in the room."""

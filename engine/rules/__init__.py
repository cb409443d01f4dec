"""What makes a room well formed, and a furnished one sound."""

"""What is known of classes of furniture and types of room, read from `resources/`."""

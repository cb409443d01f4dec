"""The widgets. They show the document and send commands to the controllers."""

"""The shipped models' preset: its discriminator, losses and steps."""

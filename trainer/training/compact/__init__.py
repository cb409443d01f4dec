"""The GAN on single views: its discriminator, losses and steps."""

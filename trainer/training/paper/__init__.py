"""The paper's discriminator and training, as published."""

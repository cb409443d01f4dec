"""View sets, the adversarial training loop and evaluation."""

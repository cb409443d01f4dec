"""From a volume to its instances, each matched against the catalogue: the paper's equation 3."""

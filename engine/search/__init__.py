"""Choose among the generator's volumes."""

"""How good a layout model is: the measures of the paper and of the field."""

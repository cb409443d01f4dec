"""The paper's experiments: its table 2 and figure 3."""

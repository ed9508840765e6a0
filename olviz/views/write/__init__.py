"""/write: a rule of your own, checked against the paper's."""

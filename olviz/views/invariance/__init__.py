"""/invariance: what a change to the features does to each learner."""

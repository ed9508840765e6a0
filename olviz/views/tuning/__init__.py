"""/tuning: how much a learner's rate matters."""

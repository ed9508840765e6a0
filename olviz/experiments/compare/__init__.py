"""Which learner is best on a stream: errors on rows not yet learnt, against plain baselines."""

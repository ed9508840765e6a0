"""/compare: which learner is best on a stream."""

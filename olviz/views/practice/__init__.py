"""The page /practice. `course/exercises/` defines the problems and marks the answers."""

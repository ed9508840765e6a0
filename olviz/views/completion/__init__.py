"""The pictures of /completion: `filling`, `parts`, `methods`, `tuning` and `bound`."""

"""The pictures of /betting: `game`, `target` and `scale`."""

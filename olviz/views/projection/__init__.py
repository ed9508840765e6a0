"""The pictures of /projection: `update`, `search`, `formulas` and `kkt`."""

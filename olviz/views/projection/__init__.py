"""The pictures of /projection: `update`, `search`, `formulas`, `kkt` and `cost`."""

"""The pictures of /nnpa: `cases`, `search` and `rule`."""

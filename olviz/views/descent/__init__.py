"""The pictures of /descent: `steps`, `rate`, `leader` and `mistakes`."""

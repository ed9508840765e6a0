"""The pictures of /data: the stream itself, before any learner meets it."""

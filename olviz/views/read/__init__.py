"""/read: the articles, the list of lessons, and each lesson's outline."""

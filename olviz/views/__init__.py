"""The pictures: a folder for each page, and in it a module for each picture."""

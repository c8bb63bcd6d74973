"""All that members read, as data, and the languages that turn it into text."""

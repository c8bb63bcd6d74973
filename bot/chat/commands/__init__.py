"""The handlers of commands and controls, a file to a topic. Each reads options, asks the casino and picks a page."""

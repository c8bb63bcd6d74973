"""What a server is told unasked, and its champion's role."""

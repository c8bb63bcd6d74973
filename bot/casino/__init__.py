"""What a player or an admin can do. Each use case is one function and one transaction; none knows of Discord."""

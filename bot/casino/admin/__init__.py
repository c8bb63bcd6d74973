"""What a server's admins and the bot's host do. Discord decides who is an admin, and each deed is logged."""

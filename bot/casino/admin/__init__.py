"""What a server's admins do. Discord decides who is an admin, and each action is logged."""

"""What a message shows. Each function here is pure: the casino's result in, a `Page` out, in no language yet."""

"""The ways in which Discord says no."""


class ClientRefusal(Exception):
    """A test asked for something that Discord's client would not let a member do."""


BAN_PAGE = """<!doctype html>
<html lang="en">
<head><title>Access denied</title></head>
<body><h1>Error 1015</h1><p>You are being rate limited.</p><p>Your IP: 203.0.113.7</p></body>
</html>"""


class Refusal(Exception):
    """An error response. A `mistake` is one that a correct bot never meets."""

    def __init__(self, status, code, message, *, mistake=False, headers=None, retry_after=None):
        super().__init__(message)
        self.status, self.code, self.message = status, code, message
        self.mistake, self.headers, self.retry_after = mistake, headers, retry_after
        self.route = None

    def __repr__(self):
        return f"<{self.route}: {self.status} ({self.code}) {self.message}>"

    def payload(self):
        body = {"code": self.code, "message": self.message}
        if self.retry_after is None:
            return body
        return body | {"retry_after": self.retry_after, "global": "X-RateLimit-Global" in self.headers}


def invalid(reason):
    return Refusal(400, 50035, f"Invalid Form Body: {reason}", mistake=True)


def unknown_message():
    return Refusal(404, 10008, "Unknown Message")


def unknown_channel():
    return Refusal(404, 10003, "Unknown Channel")


def missing_access():
    return Refusal(403, 50001, "Missing Access")


def missing_permissions():
    return Refusal(403, 50013, "Missing Permissions")


def rate_limited(retry_after, headers=None):
    # Without `Via`, discord.py takes a 429 for a ban and does not try again.
    headers = {"Via": "1.1 google", "Retry-After": str(int(retry_after) + 1), **(headers or {})}
    return Refusal(429, 0, "You are being rate limited.", headers=headers, retry_after=retry_after)


def globally_limited(retry_after):
    return rate_limited(retry_after, {"X-RateLimit-Global": "true", "X-RateLimit-Scope": "global"})

"""Makes the certificate that the double serves HTTPS with."""

import atexit
import shutil
import ssl
import tempfile
from functools import cache
from pathlib import Path

import aiohttp
import certifi
import trustme


@cache
def _authority():
    return trustme.CA()


@cache
def server_context():
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    _authority().issue_cert("127.0.0.1").configure_cert(context)
    return context


def connector():
    """Return a connector that trusts the double, for a client that is not the real bot."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    _authority().configure_trust(context)
    return aiohttp.TCPConnector(ssl=context)


@cache
def trusted_file():
    """Return a file for SSL_CERT_FILE. It holds the system's whole list too, which a real host pays to read."""
    folder = Path(tempfile.mkdtemp(prefix="double-"))
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    system_list = Path(ssl.get_default_verify_paths().cafile or certifi.where())
    file = folder / "certificates.pem"
    file.write_bytes(system_list.read_bytes() + b"\n" + _authority().cert_pem.bytes())
    return str(file)

"""Where the screens listen."""

import socket
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv4Address

import ifaddr

from voice_game.errors import UserError

LOOPBACK = "127.0.0.1"
NEARBY_PORTS = 10


def listen_locally(port: int) -> socket.socket:
    """The ports just above a taken one come first, so that a restart lands where the pages are looking."""
    for nearby in range(port, min(port + NEARBY_PORTS, 65536)) if port else ():
        with suppress(OSError):
            return socket.create_server((LOOPBACK, nearby))
    try:
        return socket.create_server((LOOPBACK, 0))
    except OSError as error:
        raise UserError(f"Cannot serve the screens on {LOOPBACK}: {error.strerror}. Check the firewall.") from None


def home_addresses() -> list[str]:
    """This computer's addresses on private networks, a home router's usual range first."""
    found = {IPv4Address(ip.ip) for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4}
    private = [str(ip) for ip in sorted(found) if not (ip.is_global or ip.is_loopback or ip.is_link_local)]
    # Containers and virtual machines mostly sit in 172.16/12.
    return sorted(private, key=lambda ip: (not ip.startswith("192.168."), ip.startswith("172.")))


@lru_cache(maxsize=4)
def link(url: str) -> dict[str, str]:
    """An address with its QR code."""
    import segno  # Slow to import, and most evenings start without it.

    return {"url": url, "qr": segno.make_qr(url, error="m").svg_data_uri(light="#fff", border=3, omitsize=True)}

"""The door for phones. It is a second server, so that until it is opened nothing listens beyond this computer."""

import ipaddress
from collections.abc import Iterable
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from rollbook.desktop.listening import Listener, free_socket
from rollbook.web.addresses import Addresses, network_addresses

EVERYWHERE = "0.0.0.0"
USUAL_PORT = 8000
THROUGH_PHONES_DOOR = "rollbook.phones"  # a key of the request's environment, which no header can set


class Phones:
    def __init__(self, app: WSGIApplication, preferred_port: int) -> None:
        self._app = app
        self._callers: set[str] = set()
        listening = free_socket(EVERYWHERE, preferred_port)
        self.port: int = listening.getsockname()[1]
        self._listener = Listener(self, listening)

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        self._callers.add(environ["REMOTE_ADDR"])
        environ[THROUGH_PHONES_DOOR] = True
        return self._app(environ, start_response)

    @property
    def got_through(self) -> int:
        """How many other devices have. This computer reaching itself proves nothing about the network."""
        others = self._callers - set(network_addresses())
        return sum(not ipaddress.ip_address(caller).is_loopback for caller in others)

    def addresses(self, chosen: str | None = None) -> Addresses:
        return Addresses(chosen or EVERYWHERE, self.port)

    def close(self) -> None:
        self._listener.close()

"""Messages between a caller and a worker: a length, then a packed kind and body."""

import socket
import struct
from typing import Any, Literal

from jutulgpt.engines.packing import pack, unpack

Kind = Literal["accepted", "job", "call", "progress", "case", "admitted", "result", "done"]

_LENGTH = struct.Struct("!Q")


class Channel:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self._received = bytearray()

    def send(self, kind: Kind, body: Any = None) -> None:
        packed = pack([kind, body])
        self.connection.sendall(_LENGTH.pack(len(packed)))
        self.connection.sendall(packed)

    def read(self) -> list[tuple[Kind, Any]]:
        """Return the messages that one read completes, so that a caller can watch the clock in mid-message."""
        try:
            chunk = self.connection.recv(1 << 20)
        except ConnectionError:
            chunk = b""
        if not chunk:
            raise EOFError
        self._received += chunk
        messages = []
        while len(self._received) >= _LENGTH.size:
            end = _LENGTH.size + _LENGTH.unpack_from(self._received)[0]
            if len(self._received) < end:
                break
            packed = bytes(memoryview(self._received)[_LENGTH.size : end])
            del self._received[:end]
            kind, body = unpack(packed)
            messages.append((kind, body))
        return messages

    def receive(self) -> tuple[Kind, Any]:
        """Wait for a caller's message. Callers send one at a time."""
        while not (messages := self.read()):
            pass
        return messages[0]

    @property
    def pending(self) -> int:
        """Return how many bytes have arrived of a message that is not yet whole."""
        return len(self._received)

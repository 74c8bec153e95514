"""An MQTT client of 127.0.0.1. Arguments: port, subscribers, messages, quality of service (0 or 1)."""

import socket
import sys

port, subscribers, messages, quality = map(int, sys.argv[1:])


def string(text: str) -> bytes:
    return len(text).to_bytes(2, "big") + text.encode()


class Client:
    """Its packets are shorter than 128 bytes, so their length is one byte."""

    def __init__(self, name: str) -> None:
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=30)
        self.socket.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.input = self.socket.makefile("rb")
        self.send(0x10, string("MQTT") + b"\4\2\0\0" + string(name))
        self.receive()

    def send(self, kind: int, body: bytes) -> None:
        self.socket.sendall(bytes([kind, len(body)]) + body)

    def receive(self) -> bytes:
        return self.input.read(self.input.read(2)[1])


sensor = Client("sensor")
rooms = [Client(f"room{room}") for room in range(subscribers)]
for room, client in enumerate(rooms):
    for pattern in f"house/{room}/+/value", f"alarms/{room}/#":
        client.send(0x82, b"\0\1" + string(pattern) + bytes([quality]))
        client.receive()

received = 0
for first in range(0, messages, 10):
    batch = range(first, first + 10)
    for number in batch:
        topic = string(f"house/{number % subscribers}/device{number % 37}/value")
        identifier = (number % 65535 + 1).to_bytes(2, "big") * quality
        # Messages that are acknowledged are also retained.
        sensor.send(0x33 if quality else 0x30, topic + identifier + b'{"reading": %d}' % number)
    for number in batch:
        client = rooms[number % subscribers]
        body = client.receive()
        received += len(body)
        if quality:
            client.send(0x40, body[2 + body[1]:][:2])
            sensor.receive()
for client in sensor, *rooms:
    client.send(0xE0, b"")
print(received)

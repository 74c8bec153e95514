"""Asks the DNS server at a port of 127.0.0.1 each line of standard input: a type and a name."""

import socket
import struct
import sys

TYPES = {"A": 1, "PTR": 12, "MX": 15, "TXT": 16, "AAAA": 28, "SRV": 33}

with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as server:
    server.settimeout(30)
    server.connect(("127.0.0.1", int(sys.argv[1])))
    for number, line in enumerate(sys.stdin):
        kind, name = line.split()
        labels = b"".join(bytes([len(label)]) + label for label in name.encode().split(b"."))
        header = struct.pack(">6H", number % 65536, 0x100, 1, 0, 0, 0)
        server.send(header + labels + struct.pack(">B2H", 0, TYPES[kind], 1))
        _, flags, _, answers = struct.unpack_from(">4H", server.recv(4096))
        print(f"status {flags % 16}, {answers} answers")

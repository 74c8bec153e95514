"""Sets 5,000 values of 100 bytes, then gets them 45,000 times, one request at a time."""

import random
import socket
import sys

KEYS = 5000
GETS = 45000


def main() -> None:
    choices = random.Random(1)
    hits = 0
    with socket.create_connection(("127.0.0.1", int(sys.argv[1])), timeout=30) as server:
        replies = server.makefile("rb")
        for key in range(KEYS):
            server.sendall(b"set key:%012d 0 0 100\r\n%0100d\r\n" % (key, key))
            replies.readline()
        for _ in range(GETS):
            server.sendall(b"get key:%012d\r\n" % choices.randrange(KEYS))
            if replies.readline().startswith(b"VALUE"):
                hits += len(replies.readline() + replies.readline()) > 0
    print(hits)


if __name__ == "__main__":
    main()

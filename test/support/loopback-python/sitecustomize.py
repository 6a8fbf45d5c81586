"""With this folder on PYTHONPATH, Python reaches only loopback, and prints each address that it tries or listens on."""

import sys


def watch(event, arguments):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname"):
        host = arguments[0]
    else:
        return
    sys.stdout.write(f"{event} {host}\n")
    if host not in ("127.0.0.1", "::1"):
        raise OSError(f"{host} is not on loopback")


sys.addaudithook(watch)

"""Serves pretalx on the loopback address: serve.py PORT"""

import logging
import socket
import sys

from django.core.wsgi import get_wsgi_application
from waitress import create_server


def refuse(*args, **kwargs):
    raise socket.gaierror("This server makes no outgoing requests.")


server = create_server(get_wsgi_application(), host="127.0.0.1", port=int(sys.argv[1]), threads=4)
logging.getLogger("waitress.queue").setLevel(logging.ERROR)
# An event's own mail server, its custom domain and the update check all begin with one of these look-ups.
socket.getaddrinfo = socket.gethostbyname = refuse
server.run()

"""Serves an adapter over HTTP on loopback: `served.py PORT COMMAND..`.

It exits when the adapter does, with the same code. An input's `http` makes the server misbehave:

  a number   answer with that status         "drop"     close the connection with no reply
  "page"     answer with a web page          "indented" answer over several lines
  "unsized"  answer with no Content-Length   "last"     answer, and then exit
"""

import json
import os
import socketserver
import subprocess
import sys

ADAPTER = subprocess.Popen(sys.argv[2:], stdin=subprocess.PIPE, stdout=subprocess.PIPE)


def ask(request):
    assert ADAPTER.stdin and ADAPTER.stdout
    ADAPTER.stdin.write(request + b"\n")
    ADAPTER.stdin.flush()
    return ADAPTER.stdout.readline() or os._exit(ADAPTER.wait())


class Handler(socketserver.StreamRequestHandler):
    def handle(self):
        length = 0
        while line := self.rfile.readline().strip().lower():
            if line.startswith(b"content-length:"):
                length = int(line.split(b":")[1])
        if length:
            self.answer(self.rfile.read(length))

    def answer(self, request):
        given = json.loads(request)["params"].get("input")
        order = given.get("http") if isinstance(given, dict) else None
        if order == "drop":
            return
        body = b"<html>" if order == "page" else ask(request)
        if order == "indented":
            body = json.dumps(json.loads(body), indent=2).encode()
        head = f"HTTP/1.1 {order if isinstance(order, int) else 200} X\r\n"
        if order != "unsized":
            head += f"Content-Length: {len(body)}\r\n"
        self.wfile.write(head.encode() + b"\r\n" + body)
        if order == "last":
            os._exit(7)


socketserver.TCPServer.allow_reuse_address = True
with socketserver.TCPServer(("127.0.0.1", int(sys.argv[1])), Handler) as server:
    server.serve_forever()

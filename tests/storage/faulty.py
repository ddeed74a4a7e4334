"""A proxy on loopback that makes the tests' S3 server misbehave."""

import http.client
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class Exchange(BaseHTTPRequestHandler):
    """One request. The server's `fault` gets it first, and returns True if it has answered."""

    protocol_version = "HTTP/1.1"

    def serve(self):
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.close_connection = True
        self.server.requests.append(self.command)
        if not self.server.fault(self):
            self.answer(*self.forward())

    do_GET = do_HEAD = do_PUT = do_POST = do_DELETE = serve

    def forward(self):
        with closing(http.client.HTTPConnection("127.0.0.1", self.server.upstream)) as server:
            server.request(self.command, self.path, self.body, dict(self.headers))
            answer = server.getresponse()
            return answer.status, dict(answer.getheaders()), answer.read()

    def answer(self, status, headers, body):
        self.send_response_only(status)
        for name, value in ({"Content-Length": len(body)} | headers).items():
            if name.lower() not in ("transfer-encoding", "connection"):
                self.send_header(name, value)
        self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(b"" if self.command == "HEAD" else body)
        return True

    def refuse(self, status, code):
        body = f"<Error><Code>{code}</Code><Message>No.</Message></Error>"
        return self.answer(status, {}, body.encode())


@contextmanager
def faulty_proxy(upstream):
    with ThreadingHTTPServer(("127.0.0.1", 0), Exchange) as proxy:
        proxy.upstream, proxy.requests, proxy.fault = upstream, [], lambda exchange: False
        threading.Thread(target=proxy.serve_forever, args=[0.01], daemon=True).start()
        yield proxy
        proxy.shutdown()


def once(fault, when=lambda exchange: True):
    """The fault, for only the first request that it applies to."""
    left = [fault]
    return lambda exchange: left and when(exchange) and left.pop()(exchange)

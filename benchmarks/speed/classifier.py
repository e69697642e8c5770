"""A mock classifier on loopback. It answers at once, so a run's time is Goldgate's own."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from benchmarks.inputs import LABELS

_REPLIES = {
    "/json": {"label": LABELS[0]},
    "/chat": {"choices": [{"message": {"content": json.dumps({"queue": LABELS[0]})}}]},
}


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: "Classifier"

    def do_POST(self) -> None:
        self.rfile.read(int(self.headers["Content-Length"]))
        self.server.answering.wait()
        reply = json.dumps(_REPLIES[self.path]).encode()
        self.send_response(200)
        self.send_header("Content-Length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    def log_message(self, *_: object) -> None:
        pass


class Classifier(ThreadingHTTPServer):
    """A context manager. It holds its replies back while `answering` is clear."""

    def __init__(self) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host, self.answering = f"http://127.0.0.1:{self.server_port}", threading.Event()
        self.answering.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.answering.set()
        self.shutdown()
        self.server_close()

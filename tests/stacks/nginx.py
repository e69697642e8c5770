"""A real nginx with TLS on loopback, configured as the deployment page shows."""

import re
import socket
import subprocess
from pathlib import Path

from tests.support.servers import Server, program

HOST = "goldgate.localhost"  # Chromium knows it for loopback, and Goldgate does not know it.
_PAGE = Path(__file__).parents[2] / "docs/deploying.md"


class Nginx(Server):
    def __init__(self, folder, upstream):
        super().__init__(folder)
        self.origin = f"https://{HOST}:{self.port}"
        certify = f"req -x509 -newkey rsa:2048 -nodes -subj /CN={HOST} -keyout key.pem -out certificate.pem"
        subprocess.run([program("openssl"), *certify.split()], cwd=folder, check=True, capture_output=True)
        (server,) = re.findall(r"```nginx\n(.*?)```", _PAGE.read_text(), re.DOTALL)
        for shown, local in {
            "listen 443": f"listen 127.0.0.1:{self.port}",
            "example.com": HOST,
            "/etc/ssl/goldgate": folder,
            "/var/log/nginx": folder,
            "127.0.0.1:8000": f"127.0.0.1:{upstream}",
        }.items():
            assert shown in server
            server = server.replace(shown, local)
        buffers = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        main = "daemon off; master_process off; pid nginx.pid; events {}"
        Path(folder, "nginx.conf").write_text(f"{main} http {{ access_log access.log; {buffers} {server} }}")

    def command(self):
        return [program("nginx"), "-p", self.folder, "-c", "nginx.conf", "-e", "error.log"]

    def answers(self):
        with socket.socket() as client:
            return client.connect_ex(("127.0.0.1", self.port)) == 0

"""Serves a new repository, /model.git, over HTTP to whoever has the password in PASSWORD."""

import base64
import os
import subprocess
from http.server import HTTPServer, SimpleHTTPRequestHandler

SETUP = """
git init -q -b main work && cd work && git config user.email a@example.org && git config user.name a
echo first > version && git add . && git commit -qm first && git tag v1
git checkout -qb next && echo second > version && git commit -qam second && git checkout -q main
mv .git ../model.git && git -C ../model.git update-server-info
"""


class Handler(SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        login = base64.b64encode(f"reader:{os.environ['PASSWORD']}".encode()).decode()
        if self.headers["Authorization"] == f"Basic {login}":
            super().do_GET()
        else:
            self.send_response(401)
            self.send_header("WWW-Authenticate", 'Basic realm="git"')
            self.end_headers()


os.chdir("/tmp")
subprocess.run(["sh", "-ec", SETUP], check=True)
HTTPServer(("", 8000), Handler).serve_forever()

"""Starts folkgraph and its peers as SPARQL servers on loopback, for benchmarks and tests."""

import json
import socket
import subprocess
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from measure import FOLKGRAPH

JSON = "application/sparql-results+json"

VIRTUOSO_INI = """
[Database]
DatabaseFile = virtuoso.db
TransactionFile = virtuoso.trx
ErrorLogFile = virtuoso.log
xa_persistent_file = virtuoso.pxa
[TempDatabase]
DatabaseFile = temp.db
TransactionFile = temp.trx
[Parameters]
ServerPort = 127.0.0.1:{sql}
DisableUnixSocket = 1
DirsAllowed = ., {allowed}
NumberOfBuffers = 170000
MaxDirtyBuffers = 130000
MaxQueryMem = 2G
ThreadsPerQuery = 2
[HTTPServer]
ServerPort = 127.0.0.1:{http}
ServerThreads = 8
MaxKeepAlives = 8
[SPARQL]
ResultSetMaxRows = 10000000
MaxQueryExecutionTime = 0
"""


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return int(probe.getsockname()[1])


@contextmanager
def running(command: Sequence[object], port: int, folder: Path | None = None) -> Iterator[str]:
    """Runs a server while the block does, and gives its address."""
    quiet = subprocess.DEVNULL
    with subprocess.Popen([str(part) for part in command], cwd=folder, stdout=quiet, stderr=quiet) as server:
        try:
            for _ in range(2400):
                with socket.socket() as probe:
                    if server.poll() is not None or probe.connect_ex(("127.0.0.1", port)) == 0:
                        break
                time.sleep(0.05)
            if server.poll() is not None:
                raise RuntimeError(f"{command[0]} did not start")
            yield f"http://127.0.0.1:{port}"
        finally:
            server.kill()


@contextmanager
def folkgraph(store: Path, *options: str) -> Iterator[str]:
    port = free_port()
    with running(
        [FOLKGRAPH, "--store", store, "serve", "--bind", f"127.0.0.1:{port}", *options], port
    ) as url:
        yield url


@contextmanager
def oxigraph(store: Path, *options: str) -> Iterator[str]:
    port = free_port()
    with running(
        ["oxigraph", "serve", "--location", store, "--bind", f"127.0.0.1:{port}", *options], port
    ) as url:
        yield url


@contextmanager
def virtuoso(folder: Path, allowed: Path = Path(".")) -> Iterator[tuple[str, int]]:
    """A new Virtuoso that takes updates from anyone on loopback: its address, and its port for SQL."""
    sql, http = free_port(), free_port()
    folder.mkdir(exist_ok=True)
    (folder / "virtuoso.ini").write_text(VIRTUOSO_INI.format(sql=sql, http=http, allowed=allowed))
    with running(["virtuoso-t", "+foreground", "+configfile", "virtuoso.ini"], sql, folder):
        isql(sql, 'GRANT SPARQL_UPDATE TO "SPARQL";')
        yield f"http://127.0.0.1:{http}", sql


def isql(port: int, statements: str) -> None:
    """Runs SQL with the login that every new Virtuoso database has."""
    subprocess.run(
        ["isql-vt", f"127.0.0.1:{port}", "dba", "dba", f"exec={statements}"], check=True, capture_output=True
    )


class Client:
    """A connection to an endpoint, which stays open between queries."""

    def __init__(self, endpoint: str, token: str | None = None) -> None:
        self.headers = {"Authorization": f"Bearer {token}"} if token else {}
        self.url = urlsplit(endpoint)
        self.connection = HTTPConnection(self.url.netloc, timeout=300)

    def fetch(self, path: str, accept: str) -> bytes:
        self.connection.request("GET", path, headers={"Accept": accept} | self.headers)
        response = self.connection.getresponse()
        body = response.read()
        if response.status != 200:
            raise RuntimeError(f"{response.status}: {body[:300]!r}")
        return body

    def ask(self, query: str) -> bytes:
        accept = "text/turtle" if "CONSTRUCT" in query else JSON
        return self.fetch(
            f"{self.url.path}?{urlencode([('query', query), *parse_qsl(self.url.query)])}", accept
        )

    def rows(self, query: str) -> list[str]:
        """The answer in a form that can be compared between servers, which spell numbers differently."""
        if "CONSTRUCT" in query:
            from pyoxigraph import RdfFormat, parse

            return sorted({str(quad) for quad in parse(self.ask(query), RdfFormat.TURTLE)})
        bindings = json.loads(self.ask(query))["results"]["bindings"]
        return sorted(str(sorted((name, plain(term)) for name, term in row.items())) for row in bindings)


def plain(term: dict[str, str]) -> str:
    datatype, value = term.get("datatype", "").rpartition("#")[2], term["value"]
    if datatype in ("double", "decimal", "float"):
        return f"{float(value):.3g}"
    return {"1": "true", "0": "false"}.get(value, value) if datatype == "boolean" else value

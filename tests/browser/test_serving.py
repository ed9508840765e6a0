"""The ways to start olviz that the README and docs/serving.md give."""

import os
import shutil
import subprocess
import sys
import zipfile
from contextlib import contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from tests.browser.driver import free_port, hosting, serving, streamlit_serving, wait_for
from tests.conftest import ROOT


def listening_on(process):
    sockets = psutil.Process(process.pid).net_connections()
    return {socket.laddr.ip for socket in sockets if socket.status == "LISTEN"}


def test_it_listens_on_localhost_unless_told_otherwise(server):
    assert listening_on(server) in ({"127.0.0.1"}, {"::1"}, {"127.0.0.1", "::1"})


TRY_TO_REACH = """async (url) => {
    const opens = (path) => new Promise((done) => {
        const socket = new WebSocket(url.replace("http", "ws") + path);
        Object.assign(socket, { onopen: () => done(true), onerror: () => done(false) });
    });
    return [await opens("/_olviz/line"), await opens("/_stcore/stream")];
}"""


def test_a_page_on_another_port_can_neither_connect_nor_upload(visit, server, tmp_path):
    page = visit("/").page
    assert page.evaluate(TRY_TO_REACH, server.url) == [True, True]
    with hosting(tmp_path) as other:
        page.goto(f"{other.url}/")
        assert page.evaluate(TRY_TO_REACH, server.url) == [False, False]
        headers = {"Origin": page.evaluate("origin"), "X-Olviz-Token": "a tab"}
        answer = page.request.post(f"{server.url}/_olviz/upload", data="x,y\n1,2", headers=headers)
    assert (answer.status, answer.text()) == (403, "Only olviz's own pages may send it anything.")


def test_streamlit_runs_the_app_inside_the_checkout(visit):
    with streamlit_serving("app.py", cwd=ROOT) as process:
        visitor = visit("/scinol", process.url)
        assert visitor.frame == 1000
        assert listening_on(process) <= {"127.0.0.1", "::1"}
        visitor.page.close()


def test_the_wheel_holds_all_that_the_app_needs(visit, tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    zipfile.ZipFile(next(tmp_path.glob("*.whl"))).extractall(tmp_path / "installed")
    check = "import olviz.cli as c; assert 'installed' in str(c.serve.APP); c.main()"
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(tmp_path / "installed")}}
    with serving(command=(sys.executable, "-c", check), **elsewhere) as installed:
        visitor = visit("/?lesson=2-cases", installed.url)
        expect(visitor.page.locator(".ol-guide")).to_contain_text("Step 1")
        assert visitor.page.locator("html").evaluate("e => getComputedStyle(e).fontSize") == "15px"
        visitor.page.close()


@contextmanager
def nginx(folder, ports):
    """The example's own configuration, on free ports of the loopback address."""
    program = shutil.which("nginx") or shutil.which("/usr/sbin/nginx")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("nginx is not installed")
    port, site = free_port(), (ROOT / "examples/nginx.conf").read_text()
    site = site.replace("listen 8080", f"listen 127.0.0.1:{port}")
    site = site.replace(":8501;", f":{ports[0]};").replace(":8502;", f":{ports[1]};")
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; events {{}} http {{"
        + "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        + "log_format route '$olviz_visitor $upstream_addr';"
        + f"access_log {folder}/routes route;\n{site}}}"
    )
    process = subprocess.Popen([program, "-c", folder / "nginx.conf", "-e", folder / "errors"])
    try:
        wait_for(process, f"http://localhost:{port}/olviz")
        yield f"http://localhost:{port}/olviz"
    finally:
        process.kill()
        process.wait()


def test_two_replicas_behind_nginx_under_a_sub_path(visit, tmp_path):
    ports, flags = (free_port(), free_port()), ("--base-path", "olviz", "--host", "127.0.0.1")
    with (
        serving(*flags, port=ports[0], path="/olviz"),
        serving(*flags, port=ports[1], path="/olviz"),
        nginx(tmp_path, ports) as url,
    ):
        visitor = visit("/nnpa?frame=8", url)
        visitor.press("ArrowRight", "i")
        expect(visitor.headline).to_contain_text("Pivot")
        visitor.upload("mine.csv", b"a,b,y\n3,1,10\n1,1,1\n2,5,2.5\n")
        visitor.wait_for_setting("stream", "upload").go_to("data")
        expect(visitor.headline).to_contain_text("mine.csv: 3 rounds")
        assert b"2.5" in visitor.download(visitor.drawers.get_by_text("The stream"))
        moves = ",".join(["-1.2345678901234567e-05:-1.2345678901234567e-05"] * 500)
        assert visitor.open(f"/adversary/?moves={moves}").address["moves"].count(":") == 500
        assert visitor.alert.count() == 0
        visitor.page.close()
        for _ in range(40):
            wait_for(None, url)  # each is a new visitor, with no cookie
    routes = {tuple(line.split()) for line in (tmp_path / "routes").read_text().splitlines()}
    assert len({replica for _, replica in routes}) == 2
    assert len({who for who, _ in routes}) == len(routes)


# It ends the process before a name is looked up, or a connection is made, beyond this machine.
WATCHED = """
import os, sys
from olviz.cli import main

def watch(event, arguments):
    name = arguments[0] if event == "socket.getaddrinfo" else None
    if event == "socket.connect" and arguments[0].type == 1 and isinstance(arguments[1], tuple):
        name = arguments[1][0]
    if name not in (None, "localhost", "127.0.0.1", "::1", "0.0.0.0"):
        print("reached for", name, flush=True)
        os._exit(1)

sys.addaudithook(watch)
main()
"""


def test_serving_a_class_asks_no_outside_host_for_anything(visit):
    with serving("--host", "0.0.0.0", command=(sys.executable, "-c", WATCHED)) as server:
        assert visit("/nnpa?frame=1", server.url).frame == 1
        server.log.seek(0)
        assert "reached for" not in server.log.read()

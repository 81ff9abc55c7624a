"""Start docs/jupyterhub_config.py on loopback, and have a class run lesson 06 at once.

It creates a Linux account for each student and removes them afterwards, so run it as root on a
machine that you can spare, in the hub's environment: python benchmarks/hub_trial.py [STUDENTS]
"""

import json
import secrets
import subprocess
import sys
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import requests
import websocket

CONFIG = Path(__file__).resolve().parents[1] / "docs" / "jupyterhub_config.py"
HUB = "127.0.0.1:8000"
LESSON = "my-course/06_train_the_mlp.ipynb"
PASSWORD = secrets.token_hex(16)


@contextmanager
def account(name: str, group: str) -> Iterator[str]:
    subprocess.run(["useradd", "--create-home", "--groups", group, name], check=True)
    try:
        subprocess.run(["chpasswd"], input=f"{name}:{PASSWORD}", text=True, check=True)
        yield name
    finally:
        subprocess.run(["userdel", "--force", "--remove", name], stderr=subprocess.DEVNULL)


@contextmanager
def hub() -> Iterator[None]:
    with TemporaryDirectory() as folder:
        log = Path(folder, "log")
        with log.open("w") as errors:
            command = ["jupyterhub", "-f", str(CONFIG)]
            server = subprocess.Popen(command, cwd=folder, stdout=errors, stderr=errors)
        try:
            while "JupyterHub is now running" not in log.read_text():
                assert server.poll() is None, log.read_text()
                time.sleep(0.5)
            yield
        finally:
            server.terminate()
            server.wait()


def log_in(name: str, password: str) -> tuple[requests.Session, bool]:
    browser = requests.Session()
    browser.get(f"http://{HUB}/hub/login")
    form = {"username": name, "password": password, "_xsrf": browser.cookies["_xsrf"]}
    return browser, browser.post(f"http://{HUB}/hub/login", data=form).ok


def open_lab(name: str) -> requests.Session:
    browser, admitted = log_in(name, PASSWORD)
    assert admitted, f"{name} could not log in"
    while "/lab/tree/my-course/00_" not in browser.get(f"http://{HUB}/hub/spawn").url:
        time.sleep(1)
    browser.headers["X-XSRFToken"] = browser.cookies.get("_xsrf", path=f"/user/{name}/") or ""
    return browser


def run_lesson(name: str, browser: requests.Session) -> float:
    """Run every cell of the student's own copy, as JupyterLab does, and return the seconds."""
    api, started = f"{HUB}/user/{name}/api", time.monotonic()
    cells = browser.get(f"http://{api}/contents/{LESSON}").json()["content"]["cells"]
    session = browser.post(f"http://{api}/sessions", json={"path": LESSON, "type": "notebook"})
    address = f"{api}/kernels/{session.json()['kernel']['id']}/channels"
    cookie = str(session.request.headers["Cookie"])
    socket = websocket.create_connection(f"ws://{address}", cookie=cookie)
    for cell in (cell for cell in cells if cell["cell_type"] == "code"):
        header = {"msg_id": uuid.uuid4().hex, "msg_type": "execute_request", "version": "5.3"}
        content = {"code": cell["source"], "silent": False, "stop_on_error": False}
        request = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        socket.send(json.dumps(request | {"channel": "shell"}))
        while (reply := json.loads(socket.recv()))["header"]["msg_type"] != "execute_reply":
            pass
        meant_to_fail = "raises-exception" in cell["metadata"].get("tags", [])
        assert (reply["content"]["status"] == "error") == meant_to_fail, reply["content"]
    socket.close()
    return time.monotonic() - started


def gigabytes_of(name: str) -> float:
    """Proportional set size: memory that students share is divided between them."""
    total = 0
    for process in psutil.process_iter(["username"]):
        with suppress(psutil.NoSuchProcess):
            total += process.memory_full_info().pss if process.info["username"] == name else 0
    return total / 1e9


def trial(students: list[str], outsider: str) -> None:
    assert not log_in(students[0], "a wrong password")[1], "a wrong password was let in"
    assert not log_in(outsider, PASSWORD)[1], "an account outside the group was let in"
    with ThreadPoolExecutor(len(students)) as pool:
        started = time.monotonic()
        browsers = list(pool.map(open_lab, students))
        print(f"{len(students)} logged in at once in {time.monotonic() - started:.0f} s")
        if len(students) > 1:
            neighbour = browsers[0].get(f"http://{HUB}/user/{students[1]}/lab")
            assert not neighbour.ok, "one student could open another's lessons"
        runs = [pool.submit(run_lesson, *each) for each in zip(students, browsers, strict=True)]
        peaks = dict.fromkeys(students, 0.0)
        while not all(run.done() for run in runs):
            time.sleep(5)
            peaks = {name: max(peak, gigabytes_of(name)) for name, peak in peaks.items()}
    for name, run in zip(students, runs, strict=True):
        print(f"{name}: lesson 06 took {run.result():.0f} s and at most {peaks[name]:.2f} GB")


if __name__ == "__main__":
    with ExitStack() as stack:
        if subprocess.run(["groupadd", "students"]).returncode == 0:
            stack.callback(subprocess.run, ["groupdel", "students"])
        names = [f"trial{number}" for number in range(int(sys.argv[1]) if sys.argv[1:] else 8)]
        students = [stack.enter_context(account(name, "students")) for name in names]
        outsider = stack.enter_context(account("trialoutsider", "users"))
        stack.enter_context(hub())
        trial(students, outsider)

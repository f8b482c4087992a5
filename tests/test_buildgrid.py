"""A second server, with a scheduler and a database of its own."""

import contextlib
import subprocess
from pathlib import Path

import pytest
from many_machines import TOOLS, SpreadProject, kernel_stages
from support import ROOT, run, wait_until, write

CONFIGURATION = """
    server:
      - !channel {{address: "unix:{folder}/grid", insecure-mode: true}}
    authorization: {{method: none}}
    monitoring: {{enabled: false}}
    connections:
      - !sql-connection &sql {{connection-string: "{database}"}}
    storages:
      - !disk-storage &storage {{path: {folder}/cas}}
    caches:
      - !lru-action-cache &cache {{storage: *storage, max-cached-refs: 4096, allow-updates: true}}
    schedulers:
      - !sql-scheduler &scheduler
        sql: *sql
        storage: *storage
        action-cache: *cache
        bot-session-keepalive-timeout: 15
    instances:
      - name: main
        services:
          - !action-cache {{cache: *cache}}
          - !execution {{scheduler: *scheduler}}
          - !cas {{storage: *storage}}
          - !bytestream {{storage: *storage}}
    thread-pool-size: 60
"""


@pytest.fixture
def buildgrid(tmp_path_factory):
    """Its address, and a function that starts a worker."""
    folder, tools = tmp_path_factory.mktemp("grid"), TOOLS / "buildgrid/bin"
    if not (tools / "bgd").exists():
        micromamba = ROOT / "build/helpers/micromamba"
        run(micromamba, "create", "-y", "-p", tools.parent, "-c", "conda-forge", "python=3.13", "postgresql")
        run("uv", "pip", "install", "--python", tools / "python", "buildgrid==0.9.1", "psycopg2-binary")
    database = f"postgresql://grid@/postgres?host={folder}"
    write(folder, {"grid.yml": CONFIGURATION.format(folder=folder, database=database)})
    not_root = ["unshare", "--map-user=1000", "--map-group=1000"]  # PostgreSQL refuses to run as root.
    with contextlib.ExitStack() as stack:

        def start(*command):
            process = stack.enter_context(subprocess.Popen(command, cwd=folder))
            stack.callback(process.terminate)
            return process

        run(*not_root, tools / "initdb", "-U", "grid", "-D", folder / "data")
        start(*not_root, tools / "postgres", "-D", "data", "-k", folder, "-h", "")
        wait_until(lambda: subprocess.call([tools / "pg_isready", "-q", "-h", folder]) == 0)
        run(tools / "bgd", "migrate", "apply", database)
        start(tools / "bgd", "server", "start", "grid.yml")
        wait_until((folder / "grid").exists)
        worker = Path(__file__).with_name("buildgrid_worker.py")
        yield (
            f"unix:{folder}/grid?instance=main",
            lambda place: start(tools / "python", worker, f"unix:{folder}/grid", place),
        )


@pytest.mark.heavy
def test_buildgrid_with_no_worker_a_lost_worker_and_a_second_machine(buildgrid, tmp_path):
    address, start_worker = buildgrid
    project = SpreadProject(tmp_path / "project", files=1)
    waited = project.on_new_machine("--remote", address + "&wait=3s&platform.OSFamily=linux", "--no-cache")
    assert "no worker took a stage" in waited.err
    alone = project.libraries()

    write(tmp_path, {"doomed/die": "", "sound/.keep": ""})
    doomed = start_worker(tmp_path / "doomed")
    start_worker(tmp_path / "sound")
    first = project.on_new_machine("--remote", address + "&wait=1min", "--no-cache")
    assert doomed.poll() == 1
    ran = first.json["time"]["ran"]
    assert all("remote_seconds" in each for each in ran if each["stage"].startswith(("compute_", "sm_")))
    assert (len(kernel_stages(first)), project.libraries()) == (4, alone)
    assert (kernel_stages(project.on_new_machine("--remote", address)), project.libraries()) == ([], alone)

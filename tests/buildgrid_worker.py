"""Usage: buildgrid_worker.py ADDRESS FOLDER. BuildGrid ships no worker, so this is one.

It has no sandbox: it starts the command among its inputs, as many real workers do. If FOLDER has the file
`die`, it removes that and dies holding its job.
"""

import os
import subprocess
import sys
import tempfile
import uuid
from pathlib import Path

import grpc
from buildgrid._protos.build.bazel.remote.execution.v2 import remote_execution_pb2 as api
from buildgrid._protos.google.devtools.remoteworkers.v1test2 import bots_pb2, bots_pb2_grpc
from buildgrid.server.client.cas import download, upload

INSTANCE = "main"


def execute(channel, action, root):
    with download(channel, instance=INSTANCE) as store:
        command = store.get_message(action.command_digest, api.Command())
        store.download_directory(action.input_root_digest, str(root))
    done = subprocess.run(list(command.arguments), cwd=root, env={}, capture_output=True, check=False)
    result = api.ActionResult(exit_code=done.returncode, stderr_raw=done.stderr)
    with upload(channel, instance=INSTANCE) as store:
        for path in command.output_paths:
            if (root / path).exists():
                result.output_files.add(path=path, digest=store.upload_file(str(root / path)))
    return result


def main(address, folder):
    channel = grpc.insecure_channel(address)
    bots = bots_pb2_grpc.BotsStub(channel)
    session = bots_pb2.BotSession(bot_id=uuid.uuid4().hex, status=bots_pb2.OK)
    request = bots_pb2.CreateBotSessionRequest(parent=INSTANCE, bot_session=session)
    session = bots.CreateBotSession(request, timeout=10, wait_for_ready=True)
    while True:
        for lease in session.leases:
            if lease.state == bots_pb2.PENDING:
                lease.state = bots_pb2.ACTIVE
            elif lease.state == bots_pb2.ACTIVE:
                if (folder / "die").exists():
                    (folder / "die").unlink()
                    os._exit(1)
                action = api.Action()
                lease.payload.Unpack(action)
                with tempfile.TemporaryDirectory(dir=folder) as root:
                    lease.result.Pack(execute(channel, action, Path(root)))
                lease.state = bots_pb2.COMPLETED
        session = bots.UpdateBotSession(
            bots_pb2.UpdateBotSessionRequest(name=session.name, bot_session=session), timeout=10
        )


main(sys.argv[1], Path(sys.argv[2]))

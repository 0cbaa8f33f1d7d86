"""`hook_relay.py SEAT MOMENT`: a host's hook line, which has the run call the real hook.

The hook must write Construct's state, and the confined host must not. So the hook's streams are handed
to the run, outside the confinement. This is a script: it imports nothing of ours.
"""

import os
import socket
import sys

SOCKET = "hook"

if __name__ == "__main__":
    os.chdir(sys.argv[1])  # A socket's path may have only about 100 bytes.
    with socket.socket(socket.AF_UNIX) as run:
        run.connect(SOCKET)
        socket.send_fds(run, [sys.argv[2].encode()], [0, 1, 2])
        status = run.recv(1)
    sys.exit(status[0] if status else 1)

"""Runs a command in a terminal: `typist.py REPLIES COMMAND..`.

REPLIES is a JSON list of [prompt, keys]. The keys are typed once the prompt has appeared.
It prints all that the terminal showed, and exits as the command did.
"""

import json
import os
import pty
import signal
import sys
import termios
import time

replies = json.loads(sys.argv[1])
child, terminal = pty.fork()
if child == 0:
    os.execv(sys.argv[2], sys.argv[2:])

# A prompt that never comes ends the test, and the hangup ends the command.
signal.alarm(300)
unanswered = b""
while True:
    try:
        shown = os.read(terminal, 65536)
    except OSError:
        break
    if not shown:
        break
    sys.stdout.buffer.write(shown)
    sys.stdout.flush()
    unanswered += shown
    if replies and replies[0][0].encode() in unanswered:
        keys = replies.pop(0)[1]
        # Nobody presses a key in the instant before the program asks for one.
        while "\n" not in keys and termios.tcgetattr(terminal)[3] & termios.ICANON:
            time.sleep(0.01)
        os.write(terminal, keys.encode())
        unanswered = b""

code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
sys.exit(f"never asked: {replies}" if replies else code)

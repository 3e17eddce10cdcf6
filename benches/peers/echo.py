"""An adapter that answers every method with its input, at as little cost as Python allows."""

import json
import sys

HELLO = {"protocol": 1, "name": "echo", "version": "1", "language": "python"}

for line in sys.stdin:
    request = json.loads(line)
    greeted = request["method"] == "initialize"
    result = HELLO if greeted else {"output": request["params"]["input"]}
    reply = {"jsonrpc": "2.0", "id": request["id"], "result": result}
    print(json.dumps(reply), flush=True)

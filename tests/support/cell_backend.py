"""A scripted stand-in for a CellScript backend: `cell_backend.py ID`.

It compiles nothing. The source's text is JSON that holds, for each ID, the body of its reply.
"""

import json
import sys

NAME = sys.argv[1]

for line in sys.stdin:
    request = json.loads(line)
    if request["method"] == "initialize":
        about = {"name": NAME, "version": "0", "language": "python"}
        bound = {"tier": f"scripted-{NAME}", "meta": {"compiler": "none"}}
        body = {"result": {"protocol": 1, **about, **bound}}
    else:
        body = json.loads(request["params"]["input"]["source"]["text"])[NAME]
    print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}), flush=True)

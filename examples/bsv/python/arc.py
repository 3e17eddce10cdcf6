"""What the SDK's ARC client makes of a server's reply. No request leaves the process."""

# mypy: disable-error-code="import-untyped"

import asyncio
from types import SimpleNamespace

from bsv import Transaction
from bsv.broadcasters.arc import ARC, ARCConfig
from bsv.http_client import HttpResponse
from protocol import Context, Json


def arc_reply(reply: Json, _: Context) -> Json:
    async def fetch(_url: str, _options: Json) -> Json:
        status = reply["status"]
        return HttpResponse(200 <= status < 300, status, {"data": reply["body"]})

    arc = ARC("", ARCConfig(http_client=SimpleNamespace(fetch=fetch)))
    result = asyncio.run(arc.broadcast(Transaction()))
    if result.status == "success":
        return {"accepted": True, "txid": result.txid}
    return {"accepted": False}

// What the SDK's ARC client makes of a server's reply. No request leaves the process.

import { ARC, FetchHttpClient, Transaction } from "@bsv/sdk";

export async function arcReply(reply: { status: number; body: object }) {
  const server = () =>
    Promise.resolve(Response.json(reply.body, { status: reply.status }));
  const arc = new ARC("", { httpClient: new FetchHttpClient(server) });
  const result = await arc.broadcast(new Transaction());
  return result.status === "success"
    ? { accepted: true, txid: result.txid }
    : { accepted: false };
}

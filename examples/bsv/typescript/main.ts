// Answers the BSV conformance vectors with @bsv/sdk. A method is a vector file's id.

import { serve } from "../../../adapters/typescript/protocol.js";
import { hash160, hmac, ripemd160, sha256 } from "./hashes.js";
import { keys } from "./keys.js";
import { merklePath } from "./merkle.js";
import { ecdsa, signature } from "./signatures.js";
import { transaction } from "./transactions.js";

await serve({
  name: "@bsv/sdk",
  version: "2.1.0",
  methods: {
    "sdk.crypto.sha256": sha256,
    "sdk.crypto.ripemd160": ripemd160,
    "sdk.crypto.hash160": hash160,
    "sdk.crypto.hmac": hmac,
    "sdk.crypto.ecdsa": ecdsa,
    "sdk.crypto.signature": signature,
    "sdk.keys.key-derivation": keys,
    "sdk.keys.privatekey": keys,
    "sdk.keys.publickey": keys,
    "sdk.transactions.merklepath": merklePath,
    "sdk.transactions.serialization": transaction,
  },
});

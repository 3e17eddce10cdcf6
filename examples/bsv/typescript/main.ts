// Answers the BSV conformance vectors with @bsv/sdk. A method is a vector file's id.

import { readFileSync } from "node:fs";
import { serve } from "../../../adapters/typescript/protocol.js";
import { arcReply } from "./arc.js";
import { aes, ecies } from "./ciphers.js";
import { hash160, hmac, ripemd160, sha256 } from "./hashes.js";
import { keys } from "./keys.js";
import { merklePath } from "./merkle.js";
import { signedMessage } from "./messages.js";
import { regression } from "./regressions.js";
import { script } from "./scripts.js";
import { ecdsa, signature } from "./signatures.js";
import { shift } from "./spends.js";
import { toolboxMethods } from "./toolbox.js";
import { transaction } from "./transactions.js";
import { walletMethods } from "./wallet.js";

const home = process.env.PACKAGES ?? "node_modules/@bsv";
const manifest = readFileSync(`${home}/sdk/package.json`, "utf8");
const about = JSON.parse(manifest) as { version: string };

await serve({
  name: "@bsv/sdk",
  version: about.version,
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
    "sdk.compat.bsm": signedMessage,
    "sdk.crypto.aes": aes,
    "sdk.crypto.ecies": ecies,
    "sdk.scripts.evaluation": script,
    "regressions.beef-isvalid-hydration": regression,
    "regressions.beef-v2-txid-panic": regression,
    "regressions.fee-model-mismatch": regression,
    "regressions.merkle-path-odd-node": regression,
    "regressions.privatekey-modular-reduction": regression,
    "regressions.tx-sequence-zero-sighash": regression,
    "regressions.uhrp-url-parity": regression,
    "regressions.script-fromasm-numeric-token": script,
    "regressions.script-writebin-empty": script,
    "regressions.script-lshift-truncation": shift,
    "regressions.script-shift-endianness": shift,
    "broadcast.reply": arcReply,
    ...walletMethods,
    ...toolboxMethods,
  },
});

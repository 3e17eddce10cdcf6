import { LockingScript, MerklePath, Transaction } from "@bsv/sdk";
import { describe as describePath } from "./merkle.js";
import { byKey, bytes, byValue } from "./shapes.js";

interface Input {
  operation: string;
  raw_hex: string;
  ef_hex: string;
  beef_hex: string;
  bump_hex: string;
  source_txid?: string;
  source_output_index: number;
  sequence?: number;
  satoshis?: number;
}

function counts(tx: { inputs: unknown[]; outputs: unknown[] }) {
  return { inputs_count: tx.inputs.length, outputs_count: tx.outputs.length };
}

function describe(tx: Transaction) {
  return {
    ...counts(tx),
    version: tx.version,
    locktime: tx.lockTime,
    txid: tx.id("hex"),
    raw_hex_roundtrip: tx.toHex(),
  };
}

function withInput(input: Input): Transaction {
  const tx = new Transaction();
  tx.addInput({
    sourceTXID: input.source_txid,
    sourceOutputIndex: input.source_output_index,
    sequence: input.sequence,
  });
  return tx;
}

function parentRoot({ beef_hex }: Input) {
  const parent = Transaction.fromHexBEEF(beef_hex).inputs[0].sourceTransaction;
  return { merkle_root: parent?.merklePath?.computeRoot(parent.id("hex")) };
}

const operation = byValue<Input>("operation", {
  new_transaction: () => describe(new Transaction()),
  new_transaction_hash_hex() {
    const hash = new Transaction().hash("hex");
    return { hash_length_chars: hash.length, hash_type: typeof hash };
  },
  new_transaction_id_binary() {
    const id = new Transaction().id();
    const type = Array.isArray(id) ? "array" : typeof id;
    return { id_length_bytes: id.length, id_type: type };
  },
  fromAtomicBEEF: ({ beef_hex }) =>
    describe(Transaction.fromAtomicBEEF(bytes(beef_hex))),
  addInput: (input) => ({ sequence: withInput(input).inputs[0].sequence }),
  addOutput({ satoshis }) {
    const tx = new Transaction();
    tx.addOutput({ lockingScript: new LockingScript(), satoshis });
    return counts(tx);
  },
  getFee_no_source: (input) => ({ fee: withInput(input).getFee() }),
  parseScriptOffsets: ({ raw_hex }) =>
    counts(Transaction.parseScriptOffsets(bytes(raw_hex))),
});

export const transaction = byKey<Input>([
  ["operation", operation],
  ["raw_hex", (input) => describe(Transaction.fromHex(input.raw_hex))],
  ["ef_hex", (input) => describe(Transaction.fromHexEF(input.ef_hex))],
  ["beef_hex", parentRoot],
  ["bump_hex", (input) => describePath(MerklePath.fromHex(input.bump_hex))],
]);

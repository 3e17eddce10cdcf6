// The files under regressions/ that are about neither scripts nor spends.

import {
  Beef,
  Hash,
  LockingScript,
  PrivateKey,
  SatoshisPerKilobyte,
  Script,
  StorageUtils,
  Transaction,
  TransactionSignature,
  Utils,
} from "@bsv/sdk";
import { byKey, bytes, byValue } from "./shapes.js";
import { around, spending } from "./spends.js";

interface Input {
  operation: string;
  beef_hex: string;
  format: string;
  size_bytes: number;
  satoshis_per_kb: number;
  left_hex: string;
  right_hex: string;
  scalar_hex: string;
  version: number;
  input_sequence: number;
  hash_hex: string;
  url: string;
}

/** Where the one input's sequence number lies, when its script is empty. */
const SEQUENCE_AT = { transaction: 42, preimage: 113 };
const sequenceAt = (start: number, all: number[]) =>
  Utils.toHex(all.slice(start, start + 4));

function ofSize(size: number): Transaction {
  const lockingScript = new LockingScript();
  const tx = new Transaction(1, [], [{ lockingScript, satoshis: 0 }]);
  const lengthOfLength = size < 272 ? 1 : 3;
  const padding = "61".repeat(size - 18 - lengthOfLength);
  tx.outputs[0].lockingScript = LockingScript.fromHex(padding);
  return tx;
}

function parseBeef({ beef_hex }: Input) {
  const { txs } = Beef.fromBinary(bytes(beef_hex));
  return { parse_succeeds: true, txid_non_null: txs.length > 0 };
}

function preimage({ version, input_sequence }: Input) {
  const { SIGHASH_ALL, SIGHASH_FORKID } = TransactionSignature;
  const all = TransactionSignature.format({
    ...around(spending("", { sequence: input_sequence }, version), 0),
    subscript: new Script(),
    scope: SIGHASH_ALL | SIGHASH_FORKID,
  });
  return { preimage_sequence_field_hex: sequenceAt(SEQUENCE_AT.preimage, all) };
}

const operation = byValue<Input>("operation", {
  NewBeefFromBytes_IsValid: ({ beef_hex }) => ({
    parse_error: null,
    is_valid: Beef.fromBinary(bytes(beef_hex)).isValid(true),
  }),
  NewTransactionFromBEEFHex_TxID: ({ beef_hex }) => ({
    parse_error: null,
    txid_non_null: Transaction.fromHexBEEF(beef_hex).id("hex") !== "",
  }),
  compute_fee: async ({ size_bytes, satoshis_per_kb }) => {
    const model = new SatoshisPerKilobyte(satoshis_per_kb);
    return { fee_satoshis: await model.computeFee(ofSize(size_bytes)) };
  },
  // The SDK exports no function for a parent, only the hash that it uses.
  merkle_tree_parent: ({ left_hex, right_hex }) => ({
    parent_hex: Utils.toHex(Hash.hash256(bytes(left_hex + right_hex))),
  }),
  sighash_preimage: preimage,
  serialise_input_sequence: ({ input_sequence }) => {
    const all = spending("", { sequence: input_sequence }).toBinary();
    return {
      serialised_sequence_hex: sequenceAt(SEQUENCE_AT.transaction, all),
    };
  },
});

function readUrl({ url }: Input) {
  if (!StorageUtils.isValidURL(url)) return { valid: false };
  const hash_hex = Utils.toHex(StorageUtils.getHashFromURL(url));
  return { valid: true, hash_hex };
}

export const regression = byKey<Input>([
  ["operation", operation],
  ["format", parseBeef],
  ["scalar_hex", (it) => ({ wif: PrivateKey.fromHex(it.scalar_hex).toWif() })],
  [
    "hash_hex",
    (it) => ({ url: StorageUtils.getURLForHash(bytes(it.hash_hex)) }),
  ],
  ["url", readUrl],
]);

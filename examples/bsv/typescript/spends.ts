// Running scripts, and the digests that their signatures sign.

import {
  Hash,
  LockingScript,
  OP,
  Script,
  Spend,
  Transaction,
  TransactionSignature,
  UnlockingScript,
  Utils,
} from "@bsv/sdk";
import { bytes, byValue, isRefusal, refusing } from "./shapes.js";

interface Coin {
  script_pubkey_hex: string;
  amount_satoshis?: number;
}

export interface Input extends Coin {
  fixture_type: string;
  sources: string[];
  script_sig_hex: string;
  flags_csv?: string;
  isRelaxed?: boolean;
  tx_version?: number;
  tx_hex: string;
  prevouts: (Coin & { txid: string; vout: number })[];
  flag_strings: string[];
  script_hex: string;
  input_index: number;
  hash_type: number;
}

const FINAL = 0xffffffff;

/** What the SDK wants to know of a transaction, to sign or to check one input of it. */
export function around(tx: Transaction, inputIndex: number) {
  const input = tx.inputs[inputIndex];
  return {
    sourceTXID: input.sourceTXID ?? "",
    sourceOutputIndex: input.sourceOutputIndex,
    sourceSatoshis: 0,
    transactionVersion: tx.version,
    otherInputs: tx.inputs.filter((other) => other !== input),
    outputs: tx.outputs,
    inputIndex,
    unlockingScript: input.unlockingScript ?? new UnlockingScript(),
    inputSequence: input.sequence ?? FINAL,
    lockTime: tx.lockTime,
  };
}

/** A transaction with one input, which by default spends nothing. */
export function spending(unlocking: string, input = {}, version = 1) {
  const unlockingScript = UnlockingScript.fromHex(unlocking);
  const nothing = { sourceTXID: "00".repeat(32), sourceOutputIndex: FINAL };
  const only = { ...nothing, unlockingScript, sequence: FINAL, ...input };
  return new Transaction(version, [only]);
}

function spend(tx: Transaction, index: number, coin: Coin, rules = {}) {
  return new Spend({
    ...around(tx, index),
    sourceSatoshis: coin.amount_satoshis ?? 0,
    lockingScript: LockingScript.fromHex(coin.script_pubkey_hex),
    ...rules,
  });
}

function holds(check: () => boolean): boolean {
  try {
    return check();
  } catch (error) {
    if (isRefusal(error)) return false;
    throw error;
  }
}

/** The signatures in a node's script tests are over these two transactions. */
export function pair(input: Input) {
  const satoshis = input.amount_satoshis ?? 0;
  const credit = spending("0000");
  const lockingScript = LockingScript.fromHex(input.script_pubkey_hex);
  credit.outputs.push({ lockingScript, satoshis });
  const source = { sourceTXID: credit.id("hex"), sourceOutputIndex: 0 };
  const tx = spending(input.script_sig_hex, source, input.tx_version);
  tx.outputs.push({ lockingScript: new LockingScript(), satoshis });
  const rules = { verifyFlags: input.flags_csv, isRelaxed: input.isRelaxed };
  return { valid: holds(() => spend(tx, 0, input, rules).validate()) };
}

function transaction({ tx_hex, prevouts, flag_strings }: Input) {
  const validUnder = (verifyFlags: string) => {
    const tx = Transaction.fromHex(tx_hex);
    return tx.inputs.every(({ sourceTXID, sourceOutputIndex }, index) => {
      const coin = prevouts.find(
        ({ txid, vout }) =>
          txid === sourceTXID && vout >>> 0 === sourceOutputIndex,
      );
      return coin && spend(tx, index, coin, { verifyFlags }).validate();
    });
  };
  return { valid: holds(() => flag_strings.every(validUnder)) };
}

function digests(input: Input) {
  const signed = {
    ...around(Transaction.fromHex(input.tx_hex), input.input_index),
    subscript: Script.fromHex(input.script_hex),
    scope: input.hash_type,
    // Teranode's file was made before that bit of the type had a meaning.
    ignoreChronicle: input.sources.includes("teranode"),
  };
  const shown = (preimage: number[] | Uint8Array) =>
    Utils.toHex(Hash.hash256([...preimage]).reverse());
  return {
    regular_hash: shown(TransactionSignature.format(signed)),
    original_hash: shown(TransactionSignature.formatOTDA(signed)),
  };
}

export const byFixture = byValue<Input>("fixture_type", {
  "node-script": pair,
  "node-transaction": transaction,
  "node-sighash": digests,
});

interface Shift {
  operation: "op_lshift" | "op_rshift";
  value_hex: string;
  shift_bits: number;
}

export const shift = refusing(({ operation, value_hex, shift_bits }: Shift) => {
  const script = new Script()
    .writeBin(bytes(value_hex))
    .writeNumber(shift_bits)
    .writeOpCode(operation === "op_lshift" ? OP.OP_LSHIFT : OP.OP_RSHIFT);
  const machine = spend(
    spending(""),
    0,
    { script_pubkey_hex: script.toHex() },
    { isRelaxed: true },
  );
  script.chunks.forEach(() => machine.step());
  const [result] = machine.stack;
  return {
    result_hex: Utils.toHex(result),
    result_length_bytes: result.length,
  };
});

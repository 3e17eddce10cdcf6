// Reading and writing scripts.

import { BigNumber, OP, P2PKH, Script } from "@bsv/sdk";
import { byFixture, pair, type Input as Spending } from "./spends.js";
import { byKey, bytes, byValue } from "./shapes.js";

interface Input extends Spending {
  operation: string;
  hex: string;
  binary: number[];
  asm: string;
  data_hex: string;
  pubkey_hash_hex: string;
  data_length_bytes: number;
  data_fill_byte: string;
  fill_byte: string;
  source_has_trailing_op1: boolean;
  value: number;
  values: number[];
  script_asm: string;
  append_asm: string;
  index: number;
  new_op: number;
}

/** The files have several names for one thing, so each is given. */
function describe(script: Script) {
  const { chunks } = script;
  return {
    hex: script.toHex(),
    hex_roundtrip: script.toHex(),
    chunks_count: chunks.length,
    chunk_0_op: chunks[0].op,
    chunk_0_data: chunks[0].data ?? [],
  };
}

const number = (value: number) => new Script().writeBn(new BigNumber(value));
const push = (data: number[]) => new Script().writeBin(data);
const filled = (length: number, byte: string) =>
  new Array<number>(length).fill(Number(byte));

function payToKeyHash({ pubkey_hash_hex }: Input) {
  const script = new P2PKH().lock(bytes(pubkey_hash_hex));
  const words = script.toASM().split(" ");
  return {
    hex: script.toHex(),
    byte_length: script.toBinary().length,
    asm_prefix: words.slice(0, 2).join(" "),
    asm_suffix: words.slice(-2).join(" "),
  };
}

function findAndDelete(input: Input) {
  const data = filled(input.data_length_bytes, input.fill_byte);
  const source = push(data).writeBin(data);
  if (input.source_has_trailing_op1) source.writeOpCode(OP.OP_1);
  const { chunks } = source.findAndDelete(push(data));
  return {
    remaining_chunks_count: chunks.length,
    remaining_chunk_0_op: chunks[0].op,
  };
}

function append({ script_asm, append_asm }: Input) {
  const whole = Script.fromASM(script_asm);
  return { result_asm: whole.writeScript(Script.fromASM(append_asm)).toASM() };
}

function replace({ script_asm, index, new_op }: Input) {
  const { chunks } = Script.fromASM(script_asm).setChunkOpCode(index, new_op);
  return { [`chunk_${String(index)}_op`]: chunks[index].op };
}

const operation = byValue<Input>("operation", {
  writeBn: ({ value }) => describe(number(value)),
  writeBn_range: ({ values }) => ({
    opcodes: values.map((value) => number(value).chunks[0].op),
  }),
  findAndDelete,
  fromASM_toHex: ({ asm }) => ({ hex: Script.fromASM(asm).toHex() }),
  script_writeBin_toASM: (it) => ({ asm: push(bytes(it.data_hex)).toASM() }),
  script_writeBin_toHex: (it) => ({ hex: push(bytes(it.data_hex)).toHex() }),
});

export const script = byKey<Input>([
  ["fixture_type", byFixture],
  ["script_pubkey_hex", pair],
  ["operation", operation],
  ["hex", ({ hex }) => describe(Script.fromHex(hex))],
  ["binary", ({ binary }) => describe(Script.fromBinary(binary))],
  ["pubkey_hash_hex", payToKeyHash],
  [
    "data_fill_byte",
    (it) => describe(push(filled(it.data_length_bytes, it.data_fill_byte))),
  ],
  ["append_asm", append],
  ["new_op", replace],
]);

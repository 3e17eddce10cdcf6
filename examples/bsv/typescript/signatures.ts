import {
  BigNumber,
  Curve,
  ECDSA,
  Point,
  PrivateKey,
  Signature,
  Utils,
} from "@bsv/sdk";
import { byKey, byValue } from "./shapes.js";

interface Input {
  privkey_hex: string;
  message_hex: string;
  messages: string[];
  message_bits: number;
  signed_message_hex: string;
  verify_message_hex: string;
  use_valid_signature: boolean;
  k?: string;
  k_function: string;
  pubkey: "infinity";
  wrong_pubkey_scalar: string;
  signature_r: string;
  signature_s: string;
  operation: string;
  k_hex: string;
  recovery: number;
  compressed: boolean;
  der_hex: string;
  der_bytes_hex: string;
  compact_hex: string;
  byte_count: number;
  first_byte: number;
}

const curve = new Curve();
/** As `PrivateKey.sign` does. No vector asks for a high s. */
const LOW_S = true;

const number = (hex: string) => new BigNumber(hex.replace(/^0x/, ""), 16);
const secret = (input: Input) => PrivateKey.fromHex(input.privkey_hex);
const publicKey = (input: Input) => secret(input).toPublicKey();
const isLow = ({ s }: Signature) => s.lte(curve.n.ushrn(1));
const oversized = (input: Input) =>
  new BigNumber(1).ushln(input.message_bits - 1);
const zeros = (count: number) => new Array<number>(count).fill(0);

function sign(input: Input, message = number(input.message_hex)): Signature {
  const k = input.k && input.k !== "drbg" ? number(input.k) : undefined;
  return ECDSA.sign(message, secret(input), LOW_S, k);
}

function check(message: BigNumber, signed: Signature, key: Point) {
  return { verify: ECDSA.verify(message, signed, key) };
}

function signAndVerify(input: Input, message = number(input.message_hex)) {
  const signed = sign(input, message);
  const reread = Signature.fromDER(signed.toDER());
  return {
    ...check(message, signed, publicKey(input)),
    s_lte_half_n: isLow(signed),
    der_length_bytes: signed.toDER().length,
    der_hex_length_chars: signed.toDER("hex").length,
    roundtrip_r_s_equal: reread.r.eq(signed.r) && reread.s.eq(signed.s),
  };
}

function verifyWith(input: Input, key: Point) {
  return check(number(input.message_hex), sign(input), key);
}

function verifyOtherKey(input: Input) {
  return verifyWith(input, curve.g.mul(number(input.wrong_pubkey_scalar)));
}

function verifyOtherMessage(input: Input) {
  const signed = sign(input, number(input.signed_message_hex));
  return check(number(input.verify_message_hex), signed, publicKey(input));
}

function verifyOversized(input: Input) {
  const signed = sign(input, new BigNumber(1));
  return check(oversized(input), signed, publicKey(input));
}

function verifyGiven(input: Input) {
  const [r, s] = [number(input.signature_r), number(input.signature_s)];
  const message = number(input.message_hex);
  return check(message, new Signature(r, s), publicKey(input));
}

function signAll(input: Input) {
  const signed = input.messages.map((hex) => sign(input, number(hex)));
  return { all_s_lte_half_n: signed.every(isLow) };
}

function signWithCallback(input: Input) {
  const nonces = input.k_function === "returns_1358" ? [1358] : [0, 1358];
  let calls = 0;
  const message = number(input.message_hex);
  const nonce = () => new BigNumber(nonces[calls++]);
  const signed = ECDSA.sign(message, secret(input), LOW_S, nonce);
  return {
    ...check(message, signed, publicKey(input)),
    k_function_called: calls > 0,
    k_function_called_at_least: calls,
  };
}

const curveOperation = byValue<Input>("operation", {
  point_add_negation({ k_hex }) {
    const point = curve.g.mul(number(k_hex));
    return { is_infinity: point.add(point.neg()).isInfinity() };
  },
  scalar_mul_zero({ k_hex }) {
    return { is_infinity: curve.g.mul(number(k_hex)).isInfinity() };
  },
});

export const ecdsa = byKey<Input>([
  ["operation", curveOperation],
  ["signature_r", verifyGiven],
  ["signed_message_hex", verifyOtherMessage],
  ["wrong_pubkey_scalar", verifyOtherKey],
  ["pubkey", (input) => verifyWith(input, new Point(null, null))],
  ["use_valid_signature", verifyOversized],
  ["message_bits", (input) => signAndVerify(input, oversized(input))],
  ["messages", signAll],
  ["k_function", signWithCallback],
  ["message_hex", signAndVerify],
]);

function parts({ r, s }: Signature) {
  return { r_hex: r.toHex(32), s_hex: s.toHex(32) };
}

function toDer(input: Input) {
  const signed = sign(input);
  return {
    der_hex: signed.toDER("hex"),
    der_length_bytes: signed.toDER().length,
    ...parts(signed),
  };
}

function toCompact(input: Input) {
  const signed = sign(input);
  const bytes = signed.toCompact(input.recovery, input.compressed) as number[];
  const hex = Utils.toHex(bytes);
  return {
    compact_hex: hex,
    compact_length_bytes: bytes.length,
    compact_length_hex_chars: hex.length,
    first_byte: bytes[0],
  };
}

const fromDer = (hex: string) => parts(Signature.fromDER(hex, "hex"));
const fromCompact = (bytes: number[] | string) =>
  parts(Signature.fromCompact(bytes, "hex"));

export const signature = byKey<Input>([
  ["recovery", toCompact],
  ["privkey_hex", toDer],
  ["der_hex", (input) => fromDer(input.der_hex)],
  ["der_bytes_hex", (input) => fromDer(input.der_bytes_hex)],
  ["compact_hex", (input) => fromCompact(input.compact_hex)],
  ["byte_count", (input) => fromCompact(zeros(input.byte_count))],
  ["first_byte", (input) => fromCompact([input.first_byte, ...zeros(64)])],
]);

import { PrivateKey, PublicKey, Utils } from "@bsv/sdk";
import { byKey } from "./shapes.js";

interface Input {
  privkey_hex: string;
  wif: string;
  pubkey_der_hex: string;
  constructor_arg: string;
  operation: string;
  pubkey_x: number;
  pubkey_y: number;
  invoice_number: string;
  recipient_private_key_hex: string;
  recipient_public_key_hex: string;
  sender_private_key_hex: string;
  sender_public_key_hex: string;
}

/** The files have several names for one thing, so each is given. */
function describe(key: PrivateKey) {
  const der = key.toPublicKey().toDER() as number[];
  const hex = key.toPublicKey().toString();
  return {
    privkey_hex: key.toHex(),
    privkey_hex_roundtrip: key.toHex(),
    pubkey_hex: hex,
    pubkey_der_hex: Utils.toHex(der),
    pubkey_der_prefix: hex.slice(0, 2),
    der_length_bytes: der.length,
    pubkey_der_length_bytes: der.length,
    der_hex_length_chars: hex.length,
    pubkey_der_hex_length_chars: hex.length,
  };
}

function derivePrivate(input: Input) {
  const sender = PublicKey.fromString(input.sender_public_key_hex);
  const recipient = PrivateKey.fromHex(input.recipient_private_key_hex);
  const child = recipient.deriveChild(sender, input.invoice_number);
  return { derived_private_key_hex: child.toHex() };
}

function derivePublic(input: Input) {
  const sender = PrivateKey.fromHex(input.sender_private_key_hex);
  const recipient = PublicKey.fromString(input.recipient_public_key_hex);
  const child = recipient.deriveChild(sender, input.invoice_number);
  return { derived_public_key_hex: child.toString() };
}

function sharedSecret({ pubkey_x, pubkey_y }: Input) {
  // The vectors name no private key: any will do.
  const key = new PrivateKey(1);
  const secret = key.deriveSharedSecret(new PublicKey(pubkey_x, pubkey_y));
  return { shared_secret_hex: secret.toString() };
}

function construct(der: string) {
  return { pubkey_der_hex: new PublicKey(der).toString() };
}

function reparse({ pubkey_der_hex }: Input) {
  const key = PublicKey.fromString(pubkey_der_hex);
  return { pubkey_der_hex_roundtrip: key.toString() };
}

export const keys = byKey<Input>([
  ["recipient_private_key_hex", derivePrivate],
  ["sender_private_key_hex", derivePublic],
  ["pubkey_x", sharedSecret],
  ["constructor_arg", (input) => construct(input.constructor_arg)],
  ["operation", (input) => construct(input.pubkey_der_hex)],
  ["pubkey_der_hex", reparse],
  ["wif", (input) => describe(PrivateKey.fromWif(input.wif))],
  ["privkey_hex", (input) => describe(PrivateKey.fromHex(input.privkey_hex))],
]);

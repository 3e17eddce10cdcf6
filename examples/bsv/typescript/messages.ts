// Bitcoin Signed Messages.

import {
  BigNumber,
  BSM,
  PrivateKey,
  PublicKey,
  Signature,
  Utils,
} from "@bsv/sdk";
import { byKey, bytes } from "./shapes.js";

interface Input {
  message_hex: string;
  privkey_hex: string;
  pubkey_hex: string;
  encoding: string;
  der_hex: string;
  compact_sig_hex: string;
}

function magicHash({ message_hex }: Input) {
  const hash = BSM.magicHash(bytes(message_hex));
  return {
    magic_hash_hex: Utils.toHex(hash),
    magic_hash_length_bytes: hash.length,
  };
}

function sign({ message_hex, privkey_hex }: Input) {
  const [message, key] = [bytes(message_hex), PrivateKey.fromHex(privkey_hex)];
  const raw = BSM.sign(message, key, "raw") as Signature;
  return {
    der_hex: raw.toDER("hex"),
    der_length_bytes: raw.toDER().length,
    base64_compact_sig: BSM.sign(message, key, "base64"),
  };
}

function verify({ message_hex, pubkey_hex }: Input, signature: Signature) {
  const key = PublicKey.fromString(pubkey_hex);
  return { valid: BSM.verify(bytes(message_hex), signature, key) };
}

function recover(input: Input) {
  const signature = Signature.fromCompact(input.compact_sig_hex, "hex");
  const hash = new BigNumber(BSM.magicHash(bytes(input.message_hex)));
  const key = PublicKey.fromString(input.pubkey_hex);
  const factor = signature.CalculateRecoveryFactor(key, hash);
  return {
    ...verify(input, signature),
    recovery_factor: factor,
    recovered_pubkey_hex: signature.RecoverPublicKey(factor, hash).toString(),
  };
}

export const signedMessage = byKey<Input>([
  ["compact_sig_hex", recover],
  ["der_hex", (it) => verify(it, Signature.fromDER(it.der_hex, "hex"))],
  ["encoding", sign],
  ["message_hex", magicHash],
]);

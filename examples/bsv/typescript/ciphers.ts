import { ECIES, PrivateKey, PublicKey, SymmetricKey, Utils } from "@bsv/sdk";
import { AES, AESGCM } from "@bsv/sdk/primitives/AESGCM";
import { byKey, bytes, byValue, refusing } from "./shapes.js";

interface Input {
  algorithm: string;
  key: string;
  iv: string;
  plaintext: string;
  message: string;
  ciphertext_hex: string;
  tampered_ciphertext_hex: string;
  sender_private_key: string;
  recipient_private_key: string;
  recipient_public_key: string;
  no_key: boolean;
  alice_private_key: string;
  bob_private_key: string;
}

const { toHex, toUTF8 } = Utils;

function gcm({ plaintext, iv, key }: Input) {
  const octets = (hex: string) => Uint8Array.from(bytes(hex));
  const sealed = AESGCM(octets(plaintext), octets(iv), octets(key));
  return {
    ciphertext: toHex([...sealed.result]),
    authentication_tag: toHex([...sealed.authenticationTag]),
  };
}

export const aes = refusing(
  byValue<Input>("algorithm", {
    "aes-block": ({ plaintext, key }) => ({
      ciphertext: toHex(AES(bytes(plaintext), bytes(key))),
    }),
    "aes-gcm": gcm,
    "aes-gcm-symmetrickey": ({ key, ciphertext_hex }) => {
      const plain = new SymmetricKey(bytes(key)).decrypt(bytes(ciphertext_hex));
      return { plaintext_utf8: toUTF8(plain as number[]) };
    },
  }),
);

function describe(plain: number[]) {
  const text = toUTF8(plain);
  const isText =
    toHex(Utils.toArray(text, "utf8") as number[]) === toHex(plain);
  return {
    decrypted_message: toHex(plain),
    decrypted_message_length_bytes: plain.length,
    ...(isText && { decrypted_message_utf8: text }),
  };
}

function decrypt(input: Input, ciphertext: string) {
  const key = PrivateKey.fromHex(input.recipient_private_key);
  return describe(ECIES.electrumDecrypt(bytes(ciphertext), key));
}

function encrypt(input: Input) {
  const to = PublicKey.fromString(input.recipient_public_key);
  const from = PrivateKey.fromHex(input.sender_private_key);
  const hex = toHex(ECIES.electrumEncrypt(bytes(input.message), to, from));
  const opened = decrypt(input, hex);
  const _roundtrip_only = opened.decrypted_message === input.message;
  return { ciphertext_hex: hex, ...opened, _roundtrip_only };
}

function withoutKey(input: Input) {
  const alice = PrivateKey.fromHex(input.alice_private_key);
  const bob = PrivateKey.fromHex(input.bob_private_key);
  const seal = (from: PrivateKey, to: PrivateKey) =>
    ECIES.electrumEncrypt(bytes(input.message), to.toPublicKey(), from, true);
  const sealed = seal(alice, bob);
  return {
    ciphertext_symmetric: toHex(sealed) === toHex(seal(bob, alice)),
    ...describe(ECIES.electrumDecrypt(sealed, bob, alice.toPublicKey())),
  };
}

export const ecies = byKey<Input>([
  ["no_key", withoutKey],
  ["tampered_ciphertext_hex", (it) => decrypt(it, it.tampered_ciphertext_hex)],
  ["ciphertext_hex", (input) => decrypt(input, input.ciphertext_hex)],
  ["message", encrypt],
]);

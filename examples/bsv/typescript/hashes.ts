import { Hash, Utils } from "@bsv/sdk";

type Encoding = "hex" | "utf8";

interface Message {
  message?: string;
  pubkey?: string;
  encoding: Encoding;
  double?: boolean;
}

interface KeyedMessage {
  algorithm: "hmac-sha256" | "hmac-sha512";
  key: string;
  key_encoding: Encoding;
  message: string;
  message_encoding: Encoding;
}

function bytes({ message, pubkey, encoding }: Message): number[] {
  return Utils.toArray(message ?? pubkey, encoding) as number[];
}

export function sha256(input: Message) {
  const hash = input.double ? Hash.hash256 : Hash.sha256;
  return { hash: Utils.toHex(hash(bytes(input))) };
}

export function ripemd160(input: Message) {
  return { hash: Utils.toHex(Hash.ripemd160(bytes(input))) };
}

export function hash160(input: Message) {
  return { hash160: Utils.toHex(Hash.hash160(bytes(input))) };
}

export function hmac(input: KeyedMessage) {
  const macs = {
    "hmac-sha256": Hash.sha256hmac,
    "hmac-sha512": Hash.sha512hmac,
  };
  const key = bytes({ message: input.key, encoding: input.key_encoding });
  const message = bytes({ ...input, encoding: input.message_encoding });
  return { hmac: Utils.toHex(macs[input.algorithm](key, message)) };
}

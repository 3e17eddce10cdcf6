// The part of a BRC-100 wallet that needs only its root key.

import { PrivateKey, ProtoWallet, Utils } from "@bsv/sdk";
import type { WalletEncryptionArgs } from "@bsv/sdk";
import { bytes, byValue, refusing } from "./shapes.js";

type Bytes = string | number[];

interface Input {
  root_key: string;
  method: string;
  args: WalletEncryptionArgs & { data?: Bytes; signature?: Bytes };
}

const open = (input: Input) =>
  new ProtoWallet(PrivateKey.fromHex(input.root_key));

/** In the wallet's files, `data` may be text. The cast is because some lack arguments on purpose. */
function given({ args }: Input) {
  const data = args.data && (Utils.toArray(args.data, "utf8") as number[]);
  return { ...args, data } as never;
}

/** The ciphertext starts with random bytes, so it is shown by what it decrypts to. */
async function encrypt(input: Input) {
  const [wallet, { args }] = [open(input), input];
  const plaintext = Utils.toArray(args.data, "utf8") as number[];
  const { ciphertext } = await wallet.encrypt({ ...args, plaintext });
  const opened = await wallet.decrypt({ ...args, ciphertext });
  return { ciphertext, length: ciphertext.length, ...opened };
}

const CALLS = [
  "getPublicKey",
  "decrypt",
  "createHmac",
  "verifyHmac",
  "createSignature",
  "verifySignature",
  "revealCounterpartyKeyLinkage",
  "revealSpecificKeyLinkage",
] as const;

const call = (name: (typeof CALLS)[number]) =>
  refusing((input: Input) => open(input)[name](given(input)));

/** In BRC-31's file, bytes are hex. */
function fromHex({ args }: Input) {
  const [data, signature] = [args.data, args.signature ?? ""] as string[];
  return { ...args, data: bytes(data), signature: bytes(signature) };
}

const authrite = byValue<Input>("method", {
  async createSignature(input) {
    const { signature } = await open(input).createSignature(fromHex(input));
    return { signature: Utils.toHex(signature) };
  },
  verifySignature: (input) => open(input).verifySignature(fromHex(input)),
});

export const walletMethods = {
  ...Object.fromEntries(
    CALLS.map((name) => [`wallet.brc100.${name.toLowerCase()}`, call(name)]),
  ),
  "wallet.brc100.encrypt": refusing(encrypt),
  "wallet.brc29.payment-derivation": call("getPublicKey"),
  "messaging.brc31.authrite-signature": refusing(authrite),
};

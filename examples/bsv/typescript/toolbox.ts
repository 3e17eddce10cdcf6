// The part of a BRC-100 wallet that has storage: the toolbox's, on a new IndexedDB in memory.

import "fake-indexeddb/auto";
import { CachedKeyDeriver, PrivateKey, type LookupResolver } from "@bsv/sdk";
import { StorageIdb } from "@bsv/wallet-toolbox-client/out/src/storage/StorageIdb.js";
import { StorageProvider } from "@bsv/wallet-toolbox-client/out/src/storage/StorageProvider.js";
import { WalletStorageManager } from "@bsv/wallet-toolbox-client/out/src/storage/WalletStorageManager.js";
import { Wallet } from "@bsv/wallet-toolbox-client/out/src/Wallet.js";
import { IDBFactory } from "fake-indexeddb";
import { Unsupported } from "../../../adapters/typescript/protocol.js";
import { refusing } from "./shapes.js";

// A vector may name a certifier's server, which the wallet would call.
globalThis.fetch = () =>
  Promise.reject(new Unsupported("needs a live service"));

/** Stands in for the overlay network, on which nobody has published a certificate. */
const emptyOverlay = {
  query: () => Promise.resolve({ type: "output-list", outputs: [] }),
} as unknown as LookupResolver;

async function emptyWallet(chain: "main" | "test"): Promise<Wallet> {
  Object.assign(globalThis, { indexedDB: new IDBFactory() });
  const keyDeriver = new CachedKeyDeriver(new PrivateKey(1));
  const store = new StorageIdb(StorageProvider.createStorageBaseOptions(chain));
  await store.migrate("conformance", keyDeriver.identityKey);
  const storage = new WalletStorageManager(keyDeriver.identityKey, store);
  await storage.makeAvailable();
  return new Wallet({
    chain,
    keyDeriver,
    storage,
    lookupResolver: emptyOverlay,
  });
}

const CALLS = [
  "abortAction",
  "acquireCertificate",
  "discoverByAttributes",
  "discoverByIdentityKey",
  "getNetwork",
  "internalizeAction",
  "isAuthenticated",
  "listActions",
  "listCertificates",
  "listOutputs",
  "proveCertificate",
  "relinquishCertificate",
  "relinquishOutput",
  "waitForAuthentication",
] as const;

interface Input {
  args: never;
  originator?: string;
  _scenario?: string;
}

const call = (name: (typeof CALLS)[number]) =>
  refusing(async ({ args, originator, _scenario }: Input) => {
    const chain = _scenario === "testnet wallet" ? "test" : "main";
    return (await emptyWallet(chain))[name](args, originator);
  });

export const toolboxMethods = Object.fromEntries(
  CALLS.map((name) => [`wallet.brc100.${name.toLowerCase()}`, call(name)]),
);

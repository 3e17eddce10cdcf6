import { MerkleStateManager } from "@ethereumjs/statemanager";
import {
  Account,
  type Address,
  bigIntToBytes,
  bigIntToHex,
  bytesToBigInt,
  bytesToHex,
  createAddressFromString,
  hexToBytes,
  setLengthLeft,
} from "@ethereumjs/util";

export type Hex = `0x${string}`;

export type Accounts = Record<
  string,
  { balance: Hex; nonce: Hex; code: Hex; storage: Record<string, Hex> }
>;

const word = (value: bigint) => setLengthLeft(bigIntToBytes(value), 32);

/** Notes the keys that are written, since the tries keep only their hashes. */
export class State extends MerkleStateManager {
  private readonly written = new Map<string, Set<bigint>>();

  private slotsOf(address: Address): Set<bigint> {
    const slots = this.written.get(address.toString()) ?? new Set();
    this.written.set(address.toString(), slots);
    return slots;
  }

  override putAccount(address: Address, account: Account | undefined) {
    this.slotsOf(address);
    return super.putAccount(address, account);
  }

  override putStorage(address: Address, key: Uint8Array, value: Uint8Array) {
    this.slotsOf(address).add(bytesToBigInt(key));
    return super.putStorage(address, key, value);
  }

  async load(accounts: Accounts): Promise<void> {
    for (const [text, account] of Object.entries(accounts)) {
      const address = createAddressFromString(text);
      const { nonce, balance, code, storage } = account;
      await this.putAccount(
        address,
        new Account(BigInt(nonce), BigInt(balance)),
      );
      await this.putCode(address, hexToBytes(code));
      for (const [slot, value] of Object.entries(storage)) {
        await this.putStorage(address, word(BigInt(slot)), word(BigInt(value)));
      }
    }
    await this.flush();
  }

  async dump(): Promise<Accounts> {
    const accounts: Accounts = {};
    for (const [text, slots] of this.written) {
      const address = createAddressFromString(text);
      const account = await this.getAccount(address);
      if (!account) continue;
      const storage: Record<string, Hex> = {};
      for (const slot of slots) {
        const value = bytesToBigInt(await this.getStorage(address, word(slot)));
        if (value !== 0n) storage[bigIntToHex(slot)] = bigIntToHex(value);
      }
      accounts[text] = {
        balance: bigIntToHex(account.balance),
        nonce: bigIntToHex(account.nonce),
        code: bytesToHex(await this.getCode(address)),
        storage,
      };
    }
    return accounts;
  }
}

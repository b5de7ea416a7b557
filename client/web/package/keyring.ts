// The keys that a player keeps, so that servers know them again.
//
// A second client with the same key would take the first one's place, so a store holds numbered keys, and each running
// client leases one. Neither Node nor a page without TLS has locks, so a client writes its own claim and then looks for
// another's: of two that race, at least one sees the other. A claim lapses unless it is renewed.

/** Small texts by name. Any call may throw. */
export interface KeyStore {
  /** Differs between the clients that use the store at one time. It has no dot. */
  readonly owner: string;
  names(): string[];
  read(name: string): string | undefined;
  write(name: string, text: string): void;
  remove(name: string): void;
  /** Whether a claim's owner is known to have stopped. */
  isGone(owner: string): boolean;
}

const maxKeys = 256;
const claimLastsMs = 6000;
const renewAfterMs = 1000;

export function randomHex(bytes: number): string {
  return Array.from(crypto.getRandomValues(new Uint8Array(bytes)), byte => byte.toString(16).padStart(2, '0')).join('');
}

export class KeyLease {
  key = '';
  private renewedAt = 0;
  private isReleased = false;
  private readonly claim: string;

  private constructor(private readonly store: KeyStore, readonly number: number) {
    this.claim = `${number}.claim.${store.owner}`;
  }

  /** Of the free keys it takes `preferred`, or else one that last went with this player's name, or else the first. */
  static take(store: KeyStore, player: string, preferred = 0): KeyLease {
    const all = Array.from({length: maxKeys}, (_, index) => index + 1);
    const order = new Set([
      ...all.filter(number => number === preferred),
      ...all.filter(number => store.read(`${number}.name`) === player),
      ...all,
    ]);
    for (const number of order) {
      const lease = new KeyLease(store, number);
      if (lease.hasRival()) continue;
      store.write(lease.claim, String(Date.now()));
      try {
        if (lease.hasRival()) continue;
        store.write(`${number}.name`, player);
        if (!store.read(`${number}.key`)) store.write(`${number}.key`, randomHex(32));
        lease.key = store.read(`${number}.key`)?.trim() ?? '';
        return lease;
      } finally {
        if (!lease.key) lease.release();
      }
    }
    throw new Error(`all ${maxKeys} keys are in use`);
  }

  /** Call it often. */
  renew(): void {
    if (this.isReleased || Math.abs(Date.now() - this.renewedAt) < renewAfterMs) return;
    this.renewedAt = Date.now();
    attempt(() => this.store.write(this.claim, String(this.renewedAt)));
  }

  /** Frees the key until the next renewal, which is at least a second off. */
  suspend(): void {
    this.renewedAt = Date.now();
    attempt(() => this.store.remove(this.claim));
  }

  release(): void {
    if (!this.isReleased) this.suspend();
    this.isReleased = true;
  }

  /** Also clears away the claims that have lapsed. */
  private hasRival(): boolean {
    const {store} = this;
    const prefix = `${this.number}.claim.`;
    return store.names().filter(name => name.startsWith(prefix) && name !== this.claim).some(name => {
      // An empty claim is being written.
      const age = Date.now() - Number(store.read(name) || Date.now());
      if (Math.abs(age) < claimLastsMs && !store.isGone(name.slice(prefix.length))) return true;
      store.remove(name);
      return false;
    });
  }
}

/** Storage may be forbidden or full, and a game must go on without it. */
export function attempt<Result>(action: () => Result): Result | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

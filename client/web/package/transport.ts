/** Takes datagrams to a server. It may lose them. */
export interface Transport {
  send(datagram: Uint8Array): void;
  close(): void;
}
/** Opens a transport, which hands the server's datagrams to `receive`. */
export type Dial = (receive: (datagram: Uint8Array) => void) => Transport;

const redialMs = 500;
/** A socket on a network that has gone away stays open, and says nothing. */
const silenceMs = 4000;
const openingMs = 10_000;
const probeMs = 2500;
const maxBufferedBytes = 16_384;

/** The URLs whose latest socket has not opened. Like a browser's delay, this outlasts a transport. */
const unopened = new Set<string>();

/**
 * One datagram a message, over one WebSocket after another.
 *
 * Firefox delays each WebSocket to a server longer than the last that failed, up to a minute. So after a failure this
 * probes with plain requests, and dials when one is answered. A page may be forbidden those, so it also dials now and then.
 */
export class WebSocketTransport implements Transport {
  private socket?: WebSocket;
  private dialledAt = performance.now();
  private probedAt = -Infinity;
  private unansweredSince?: number;
  private early?: Uint8Array;
  private isClosed = false;

  constructor(private readonly url: string, private readonly receive: (datagram: Uint8Array) => void) {
    if (!unopened.has(url)) this.dial();
  }

  send(datagram: Uint8Array): void {
    const now = performance.now();
    if (this.socket?.readyState !== WebSocket.OPEN || now - (this.unansweredSince ?? now) > silenceMs) {
      this.early = datagram;
      return this.mend(now);
    }
    this.unansweredSince ??= now;
    // A stalled link drops datagrams, as UDP would.
    if (this.socket.bufferedAmount < maxBufferedBytes) this.socket.send(datagram);
  }

  close(): void {
    this.isClosed = true;
    this.hangUp();
  }

  private mend(now: number): void {
    const isOpening = this.socket?.readyState === WebSocket.CONNECTING;
    if (now - this.dialledAt > (unopened.has(this.url) ? openingMs : redialMs)) return this.dial();
    if (now - this.probedAt < redialMs || (this.socket && now - this.dialledAt < (isOpening ? probeMs : redialMs))) return;
    this.probedAt = now;
    const socket = this.socket;
    const limit = new AbortController();
    setTimeout(() => limit.abort(), probeMs);
    // A proxy answers 502 or the like for a server that is down.
    fetch(this.url.replace(/^ws/, 'http'), {cache: 'no-store', signal: limit.signal}).then(({status}) => {
      if (status < 500 && !this.isClosed && this.socket === socket && socket?.readyState !== WebSocket.OPEN) this.dial();
    }, () => {});
  }

  private hangUp(): void {
    if (!this.socket) return;
    this.socket.onopen = this.socket.onmessage = null;
    this.socket.close();
  }

  private dial(): void {
    this.hangUp();
    this.dialledAt = performance.now();
    this.unansweredSince = undefined;
    const socket = this.socket = new WebSocket(this.url);
    unopened.add(this.url);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => {
      unopened.delete(this.url);
      if (this.early) socket.send(this.early);
    };
    // The client's core tells of a server that does not answer.
    socket.onerror = () => {};
    socket.onmessage = ({data}) => {
      this.unansweredSince = undefined;
      if (data instanceof ArrayBuffer) this.receive(new Uint8Array(data));
    };
  }
}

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
const maxBufferedBytes = 16_384;

/** One datagram a message, over one WebSocket after another. */
export class WebSocketTransport implements Transport {
  private socket: WebSocket;
  private dialledAt = 0;
  private unansweredSince?: number;
  private early?: Uint8Array;

  constructor(private readonly url: string, private readonly receive: (datagram: Uint8Array) => void) {
    this.socket = this.dial();
  }

  send(datagram: Uint8Array): void {
    const now = performance.now();
    if (this.isLost(now)) {
      this.close();
      this.socket = this.dial();
    }
    if (this.socket.readyState !== WebSocket.OPEN) {
      this.early = datagram;
      return;
    }
    this.unansweredSince ??= now;
    // A stalled link drops datagrams, as UDP would.
    if (this.socket.bufferedAmount < maxBufferedBytes) this.socket.send(datagram);
  }

  close(): void {
    this.socket.onopen = this.socket.onmessage = null;
    this.socket.close();
  }

  private isLost(now: number): boolean {
    if (this.socket.readyState === WebSocket.OPEN) return now - (this.unansweredSince ?? now) > silenceMs;
    return now - this.dialledAt > (this.socket.readyState === WebSocket.CONNECTING ? openingMs : redialMs);
  }

  private dial(): WebSocket {
    this.dialledAt = performance.now();
    this.unansweredSince = undefined;
    const socket = new WebSocket(this.url);
    socket.binaryType = 'arraybuffer';
    socket.onopen = () => this.early && socket.send(this.early);
    // The client's core tells of a server that does not answer.
    socket.onerror = () => {};
    socket.onmessage = ({data}) => {
      this.unansweredSince = undefined;
      if (data instanceof ArrayBuffer) this.receive(new Uint8Array(data));
    };
    return socket;
  }
}

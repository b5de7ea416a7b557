// As much of Node as node.ts uses, so that the build needs nothing from npm.
declare module 'node:dgram' {
  interface Socket {
    on(event: 'error' | 'message', listener: (message: Uint8Array) => void): Socket;
    send(message: Uint8Array, port: number, address: string, done: () => void): void;
    close(): void;
  }
  export function createSocket(type: 'udp4' | 'udp6'): Socket;
}
declare module 'node:dns/promises' {
  export function lookup(host: string, options: {verbatim: boolean}): Promise<{address: string, family: number}>;
}
declare module 'node:fs/promises' {
  export function readFile(path: URL): Promise<Uint8Array>;
}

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

declare module 'node:fs' {
  export function existsSync(path: string): boolean;
  export function mkdirSync(path: string, options: {recursive: boolean}): void;
  export function readdirSync(path: string): string[];
  export function readFileSync(path: string, encoding: 'utf8'): string;
  export function rmSync(path: string, options: {force: boolean}): void;
  export function writeFileSync(path: string, text: string, options: {mode: number}): void;
}

declare module 'node:os' {
  export function homedir(): string;
}

declare module 'node:path' {
  export function isAbsolute(path: string): boolean;
  export function join(...parts: string[]): string;
}

declare module 'node:process' {
  export const env: Record<string, string | undefined>;
  export const pid: number;
  export function kill(pid: number, signal: number): boolean;
}

declare module 'node:worker_threads' {
  export const threadId: number;
}

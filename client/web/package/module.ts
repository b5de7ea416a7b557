// The WebAssembly module, and the conventions of rubble_client.h as seen from JavaScript.
import instantiate from './rubble.js';
import {Call, enums, layouts, Structs} from './structs.js';

export type Exports = Record<Call, (...values: number[]) => number> & {
  HEAPU8: Uint8Array;
  UTF8ToString(address: number): string;
  };
type Fields = Record<string, unknown>;
type Reader = (memory: DataView, address: number) => unknown;

const readPoint: Reader = (memory, at) => ({x: memory.getFloat32(at, true), y: memory.getFloat32(at + 4, true)});

function readList(memory: DataView, address: number, count: number, size: number, read: Reader): unknown[] {
  const items = [];
  for (let index = 0; index < count; index++) items.push(read(memory, address + index * size));
  return items;
}

export class Module {
  private scratchAddress = 0;
  private scratchSize = 0;
  private view = new DataView(new ArrayBuffer(0));
  private readonly readers = new Map<string, Reader>();

  private constructor(readonly c: Exports) {}

  static async load(bytes: BufferSource): Promise<Module> {
    const compiled = await WebAssembly.compile(bytes);
    return new Module(await new Promise<Exports>((resolve, reject) => instantiate({
      instantiateWasm: (imports, done) => void WebAssembly.instantiate(compiled, imports).then(done, reject),
      getRandomValue: () => crypto.getRandomValues(new Uint32Array(1))[0],
    }).then(resolve, reject)));
  }

  /** For a result that is negative on failure. */
  checked(result: number): number {
    if (result < 0) throw new Error(this.c.UTF8ToString(this.c._rubble_last_error()));
    return result;
  }

  /** For a pointer that is NULL on failure. */
  made(address: number): number {
    return this.checked(address === 0 ? -1 : address);
  }

  /** Memory that lasts until the next call of this. */
  scratch(size: number): number {
    if (size > this.scratchSize || this.scratchAddress === 0) {
      const address = this.allocate(size);
      this.c._free(this.scratchAddress);
      [this.scratchAddress, this.scratchSize] = [address, size];
    }
    return this.scratchAddress;
  }

  /** Lends `use` a copy of the bytes, with a zero after them. */
  lend<Result>(bytes: Uint8Array, use: (address: number) => Result): Result {
    const address = this.copyIn(bytes);
    try {
      return use(address);
    } finally {
      this.c._free(address);
    }
  }

  lendText<Result>(text: string, use: (address: number) => Result): Result {
    return this.lend(new TextEncoder().encode(text), use);
  }

  /** Lends `use` a struct. Fields that are left out are zero. */
  pass<Name extends keyof Structs, Result>(name: Name, value: Partial<Structs[Name]>,
                                           use: (address: number, size: number) => Result): Result {
    const size = layouts[name].size;
    const texts: number[] = [];
    try {
      return this.lend(new Uint8Array(size), address => {
        this.write(name, address, value, texts);
        return use(address, size);
      });
    } finally {
      for (const text of texts) this.c._free(text);
    }
  }

  get<Name extends keyof Structs>(name: Name, call: (out: number, size: number) => number): Structs[Name] {
    const out = this.scratch(layouts[name].size);
    this.checked(call(out, layouts[name].size));
    return this.readerOf(name)(this.memory, out) as Structs[Name];
  }

  list<Name extends keyof Structs | 'int32_t'>(name: Name, call: (out: number, capacity: number, size: number) => number):
      (Structs & {int32_t: number})[Name][] {
    const size = layouts[name]?.size ?? 4;
    const capacity = Math.floor(this.scratchSize / size);
    const count = this.checked(call(this.scratch(0), capacity, size));
    if (count > capacity) this.checked(call(this.scratch(2 * count * size), count, size));
    return readList(this.memory, this.scratchAddress, count, size, this.readerOf(name)) as never;
  }

  /** A view, which is void after the next call into the module. */
  pixels(address: number, width: number, height: number): Uint8ClampedArray {
    return new Uint8ClampedArray(this.c.HEAPU8.buffer, address, 4 * width * height);
  }

  private allocate(size: number): number {
    const address = size < 2 ** 31 ? this.c._malloc(size) : 0;
    if (address === 0) throw new Error(`there is no memory for ${size} bytes`);
    return address;
  }

  private copyIn(bytes: Uint8Array): number {
    const address = this.allocate(bytes.length + 1);
    this.c.HEAPU8.set(bytes, address);
    this.c.HEAPU8[address + bytes.length] = 0;
    return address;
  }

  /** The buffer is replaced whenever the memory grows. */
  private get memory(): DataView {
    if (this.view.buffer !== this.c.HEAPU8.buffer) this.view = new DataView(this.c.HEAPU8.buffer);
    return this.view;
  }

  /** A kind is looked up once, and not for each field of each of thousands of blocks. */
  private readerOf(kind: string): Reader {
    const reader = this.readers.get(kind) ?? this.makeReader(kind);
    this.readers.set(kind, reader);
    return reader;
  }

  private makeReader(kind: string): Reader {
    switch (kind) {
      case 'uint8_t': return (memory, at) => memory.getUint8(at);
      case 'int32_t': return (memory, at) => memory.getInt32(at, true);
      case 'uint32_t': return (memory, at) => memory.getUint32(at, true);
      case 'int64_t': return (memory, at) => {
        // JSON.stringify refuses a bigint, so there is one only where a number would round.
        const wide = memory.getBigInt64(at, true);
        return Number.isSafeInteger(Number(wide)) ? Number(wide) : wide;
      };
      case 'uint64_t': return (memory, at) => memory.getBigUint64(at, true);
      case 'float': return (memory, at) => memory.getFloat32(at, true);
      case 'double': return (memory, at) => memory.getFloat64(at, true);
      case 'flag': return (memory, at) => memory.getInt32(at, true) !== 0;
      case 'text': return (memory, at) => this.c.UTF8ToString(memory.getUint32(at, true));
      case 'Point': return readPoint;
      // Its count is the next field.
      case 'outline': return (memory, at) =>
        readList(memory, memory.getUint32(at, true), memory.getInt32(at + 4, true), layouts.Point.size, readPoint);
    }
    if (kind in enums) return (memory, at) => enums[kind][memory.getInt32(at, true)];
    const fields = layouts[kind].fields.filter(([name]) => name !== 'outlineCount')
      .map(([name, fieldKind, offset]) => ({name, offset, read: this.readerOf(fieldKind)}));
    return (memory, at) => {
      const value: Fields = {};
      for (const {name, offset, read} of fields) value[name] = read(memory, at + offset);
      return value;
    };
  }

  private write(kind: string, address: number, value: unknown, texts: number[]): void {
    if (value === undefined || value === null) return;
    if (kind === 'float') return this.memory.setFloat32(address, Number(value), true);
    if (kind === 'text') {
      const text = this.copyIn(new TextEncoder().encode(String(value)));
      texts.push(text);
      return this.memory.setUint32(address, text, true);
    }
    if (kind in enums) {
      if (!enums[kind].includes(String(value))) throw new Error(`${JSON.stringify(value)} is none of ${enums[kind].join(', ')}`);
      return this.memory.setInt32(address, enums[kind].indexOf(String(value)), true);
    }
    if (!(kind in layouts)) return this.memory.setInt32(address, Number(value), true);
    for (const [field, fieldKind, offset] of layouts[kind].fields) {
      this.write(fieldKind, address + offset, (value as Fields)[field], texts);
    }
  }
}

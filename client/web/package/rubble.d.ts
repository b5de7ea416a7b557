// What Emscripten writes beside rubble.wasm.
import {Exports} from './module.js';

export default function instantiate(options: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
  /** libsodium's source of randomness. */
  getRandomValue(): number;
}): Promise<Exports>;

import { withBuffersEncoded } from "./binary.js";
import { readResult } from "./result.js";
import { runtime, unlessCrashed } from "./runtime.js";

/**
 * Writes a scenario as JSON. NaN and Infinity become text, so that an error can name them; JSON would make them null.
 * @param {unknown} scenario An object, or its JSON.
 */
export function toJson(scenario) {
  if (typeof scenario === "string") return scenario;
  const encoded = withBuffersEncoded(scenario);
  const json = JSON.stringify(encoded) ?? "null";
  /** @type {(key: string, value: unknown) => unknown} */
  const nameOddNumbers = (_, value) => (typeof value === "number" && !Number.isFinite(value) ? String(value) : value);
  return /[:,[]null/.test(json) ? (JSON.stringify(encoded, nameOddNumbers) ?? json) : json;
}

/**
 * Runs a scenario to its end and gives its result, or for `compare` a list of results.
 * @param {unknown} scenario
 * @param {{ signal?: AbortSignal, onProgress?: (share: number) => void }} [options]
 */
export async function run(scenario, { signal, onProgress } = {}) {
  const json = toJson(scenario);
  const instance = await runtime();
  signal?.throwIfAborted();
  const { promise: aborted, resolve: abort } = Promise.withResolvers();
  signal?.addEventListener("abort", abort);
  let furthest = 0;
  /** @param {number} share */
  const report = (share) => share > furthest && !signal?.aborted && onProgress?.((furthest = share));
  try {
    const packed = await unlessCrashed(instance, instance.wasm.run(json, report, aborted));
    signal?.throwIfAborted();
    return readResult(packed);
  } finally {
    signal?.removeEventListener("abort", abort);
    abort(undefined);
  }
}

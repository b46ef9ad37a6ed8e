// Typed arrays and files' bytes in a scenario. They cross to Rust in base64, and not as decimal numbers.

import { toBase64 } from "./base64.js";

/** @param {ArrayBufferView} view */
const encode = ({ buffer, byteOffset, byteLength }) => toBase64(new Uint8Array(buffer, byteOffset, byteLength));

/** @param {ArrayBufferView} array A typed array. */
function encodeNumbers(array) {
  return encode(array instanceof Float64Array ? array : Float64Array.from(/** @type {Int32Array} */ (array), Number));
}

/**
 * Gives a scenario, or a part of one, with its buffers in the forms that JSON can hold. Long lists are not gone through.
 * @param {unknown} value
 * @param {string} [key]
 * @returns {unknown}
 */
export function withBuffersEncoded(value, key) {
  if (value instanceof ArrayBuffer) return withBuffersEncoded(new Uint8Array(value), key);
  if (ArrayBuffer.isView(value)) return key === "text" ? { base64: encode(value) } : { float64: encodeNumbers(value) };
  if (Array.isArray(value)) return key === "compare" ? value.map((entry) => withBuffersEncoded(entry)) : value;
  if (typeof value !== "object" || value === null || "toJSON" in value || key === "gymnasium") return value;
  if ("shape" in value && "data" in value && ArrayBuffer.isView(value.data)) return { shape: value.shape, float64: encodeNumbers(value.data) };
  return Object.fromEntries(Object.entries(value).map(([key, value]) => [key, withBuffersEncoded(value, key)]));
}

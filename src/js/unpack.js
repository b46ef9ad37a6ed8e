/* exported unpack */

/**
 * The bytes of a base64 text, gunzipped.
 * @param {string} text
 * @returns {Promise<ArrayBuffer>}
 */
function unpack(text) {
  const characters = atob(text);
  const bytes = new Uint8Array(characters.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = characters.charCodeAt(index);
  return new Response(new Response(bytes).body?.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}

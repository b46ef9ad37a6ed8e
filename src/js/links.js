/* global fromBase64 */
/* exported inflateLink, PACKED */

const PACKED = /(?<=^|#)packed=([^&]*)/;
const MOST_INFLATED_BYTES = 4e6;

/**
 * The plain form of a link that `link::pack` has made. A damaged one gets a check that fails, and so the usual message.
 * @param {string} link
 */
async function inflateLink(link) {
  let bytes = 0;
  const limit = new TransformStream({
    transform: (chunk, stream) => ((bytes += chunk.length) > MOST_INFLATED_BYTES ? stream.error() : stream.enqueue(chunk)),
  });
  try {
    const packed = fromBase64(String(PACKED.exec(link)?.[1]).replaceAll("-", "+").replaceAll("_", "/"));
    const plain = await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).text();
    return link.replace(PACKED, () => plain);
  } catch {
    return "check=";
  }
}

/** Two 32-bit FNV-1a hashes with different primes, joined into the 53 bits that a number holds. */
export function checksumOf(text: string): number {
  let low = 0x811c9dc5;
  let high = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) {
    low = Math.imul(low ^ text.charCodeAt(at), 0x01000193);
    high = Math.imul(high ^ text.charCodeAt(at), 0x5bd1e995);
  }
  return (high >>> 11) * 2 ** 32 + (low >>> 0);
}

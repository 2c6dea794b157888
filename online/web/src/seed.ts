// Seeds.

/** A new seed for a match or a bot. */
export function randomSeed(): bigint {
  return crypto.getRandomValues(new BigUint64Array(1))[0];
}

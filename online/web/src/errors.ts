// Failures, as words for the page.

/** What went wrong, with no full stop. */
export function causeOf(error: unknown): string {
  return (error instanceof Error ? error.message : String(error)).replace(/\.$/, '');
}

/** Some words as a sentence. */
export function sentence(words: string): string {
  return words && `${words[0].toUpperCase()}${words.slice(1).replace(/\.$/, '')}.`;
}

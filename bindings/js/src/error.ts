import { CODE, type Code } from './records.js';
import type { Diagnostic } from './types.js';

/** A failure, with a code for the program and a message for its author. */
export class HitstopError extends Error {
  override readonly name = 'HitstopError';
  /** What sort of failure it is. */
  readonly code: Code;
  /** For content that does not load, each error and warning with its place. */
  readonly diagnostics: readonly Diagnostic[];

  /** @internal */
  constructor(code: number, message: string, diagnostics: Diagnostic[]) {
    super(message);
    this.code = CODE[code] ?? 'panic';
    this.diagnostics = diagnostics;
  }
}

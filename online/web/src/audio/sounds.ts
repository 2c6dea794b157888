// Plays each cue's sound once, and stops it if a rollback cancels the cue.

import type { Cue } from 'hitstop';

import { synthesise } from './voices.js';

/** More than this many at once are only noise. */
const MOST_AT_ONCE = 12;

/** The page's loudspeaker. */
export class Sounds {
  /** Whether new sounds are left out. */
  isMuted = false;
  #context: AudioContext | undefined;
  readonly #buffers = new Map<string, AudioBuffer>();
  readonly #playing = new Map<number, AudioBufferSourceNode>();

  /** Browsers allow sound only once this has been called for a key or a click. */
  wake(): void {
    this.#context ??= new AudioContext();
    void this.#context.resume();
  }

  /** Starts or stops a cue's sound. One that is `age` seconds late starts that far in. */
  hear({ id, action, phase }: Cue, name: string, age: number): void {
    if (action === 'cancelled') this.#playing.get(id)?.stop();
    const context = this.#context;
    const starts = action === 'play' && (phase === 'executed' || phase === 'active');
    if (!starts || this.isMuted || context?.state !== 'running' || this.#playing.size >= MOST_AT_ONCE) return;
    const source = new AudioBufferSourceNode(context, { buffer: this.#buffer(name, context) });
    source.onended = () => this.#playing.get(id) === source && this.#playing.delete(id);
    source.connect(context.destination);
    source.start(0, age);
    this.#playing.set(id, source);
  }

  #buffer(name: string, context: AudioContext): AudioBuffer {
    let buffer = this.#buffers.get(name);
    if (!buffer) {
      const samples = synthesise(name, context.sampleRate);
      buffer = context.createBuffer(1, samples.length, context.sampleRate);
      buffer.copyToChannel(samples, 0);
      this.#buffers.set(name, buffer);
    }
    return buffer;
  }
}

// What each cue sounds like, synthesised: a tone that slides and fades, mixed with noise.

import { forCue, numberOf } from '../cast.js';

interface Voice {
  /** The tone's pitch at its start and at its end. */
  readonly hertz: readonly [number, number];
  readonly seconds: number;
  /** The share that is noise. */
  readonly noise: number;
  readonly volume: number;
}

const VOICES: Record<string, Voice> = {
  hit: { hertz: [210, 55], seconds: 0.17, noise: 0.55, volume: 0.6 },
  'hit.counter': { hertz: [420, 50], seconds: 0.3, noise: 0.6, volume: 0.75 },
  block: { hertz: [900, 620], seconds: 0.08, noise: 0.45, volume: 0.35 },
  armour: { hertz: [330, 300], seconds: 0.22, noise: 0.2, volume: 0.45 },
  throw: { hertz: [130, 38], seconds: 0.32, noise: 0.4, volume: 0.75 },
  throwbreak: { hertz: [520, 1040], seconds: 0.14, noise: 0.3, volume: 0.35 },
  parry: { hertz: [1320, 1760], seconds: 0.25, noise: 0.05, volume: 0.3 },
  clash: { hertz: [700, 180], seconds: 0.2, noise: 0.6, volume: 0.35 },
  bounce: { hertz: [110, 45], seconds: 0.24, noise: 0.35, volume: 0.6 },
  super: { hertz: [140, 1500], seconds: 0.7, noise: 0.15, volume: 0.5 },
  ko: { hertz: [160, 26], seconds: 1.3, noise: 0.45, volume: 0.9 },
};

/** A cue's samples. One that content has invented gets a chime, whose pitch follows from its name. */
export function synthesise(name: string, sampleRate: number): Float32Array<ArrayBuffer> {
  const pitch = 330 * 2 ** ((numberOf(name) % 12) / 12);
  const chime: Voice = { hertz: [pitch, pitch * 1.5], seconds: 0.25, noise: 0.12, volume: 0.2 };
  const { hertz, seconds, noise, volume } = forCue(VOICES, name) ?? chime;
  const samples = new Float32Array(Math.ceil(seconds * sampleRate));
  let [phase, hiss] = [0, 0];
  for (let at = 0; at < samples.length; at++) {
    const life = at / samples.length;
    phase += (2 * Math.PI * hertz[0] * (hertz[1] / hertz[0]) ** life) / sampleRate;
    // The noise dulls as it fades, and the first millisecond rises so as not to click.
    hiss += (Math.random() * 2 - 1 - hiss) * (0.05 + 0.6 * (1 - life) ** 3);
    const envelope = Math.min((at * 1000) / sampleRate, 1) * (1 - life) ** 2;
    samples[at] = (Math.sin(phase) * (1 - noise) + hiss * noise) * envelope * volume;
  }
  return samples;
}

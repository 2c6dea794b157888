// A replay: verified, and then shown as far as it is true.

import { Match, type Report, verify } from 'hitstop';
import { byId, find } from 'viewer/dom.js';

import type { App, Mode } from '../app.js';
import { causeOf, sentence } from '../errors.js';
import { nameOf } from '../ui/hud.js';
import { setScreen, setText, shownPanel, toast } from '../ui/page.js';

/** Far more than a match of several hours. */
const MOST_MEBIBYTES = 64;
const HEADING = 'That replay cannot be shown';

/** Verifies a file and plays it, unless that would end a match with someone else. */
export async function openReplay(app: App, file: File): Promise<void> {
  if (app.isShared) return toast('Leave the room to open a replay.');
  if (file.size > MOST_MEBIBYTES << 20) return app.fail(HEADING, `${file.name} is over ${MOST_MEBIBYTES} MiB.`);
  try {
    const bytes = new Uint8Array(await file.arrayBuffer());
    const report = verify(bytes);
    if (report.frames === 0) app.fail(HEADING, `${file.name}: ${summary(report)}`);
    else app.enter(app => new Replay(app, bytes, report), HEADING);
  } catch (error) {
    app.fail(HEADING, `${file.name}: ${causeOf(error)}.`);
  }
}

function summary({ verdict, frames, message, result, players }: Report): string {
  const winners = result?.winners.map(number => nameOf(players ?? [], number - 1)).join(' and ');
  const outcome = result ? `${winners ? `${winners} wins` : 'a draw'} by ${result.reason}` : 'no result';
  const words = verdict.replace('_', ' ');
  return message ? `${words}: ${message}` : `${words} · ${frames.toLocaleString('en')} frames · ${outcome}`;
}

class Replay implements Mode {
  readonly #app: App;
  readonly #match: Match;
  /** How many frames were verified. */
  readonly #frames: number;
  readonly #tickRate: number;
  readonly #bar = find('scrub', HTMLInputElement);
  #isPlaying = true;
  #seconds = 0;

  constructor(app: App, bytes: Uint8Array, report: Report) {
    this.#app = app;
    this.#frames = report.frames;
    this.#match = Match.playback(bytes);
    const game = this.#match.game();
    this.#tickRate = game.tickRate;
    game.free();
    app.show.begin(this.#match);
    setScreen('replay');
    setText('verdict', summary(report));
    byId('verdict').className = report.verdict;
    if (this.#match.frame.bodies.length === 0)
      setText('notice', `The ${report.game} has no stage to draw. Try hitstop view.`);
    this.#bar.max = String(this.#frames);
    app.on('scrub', 'input', () => this.#seek(this.#bar.valueAsNumber));
    app.on('toggle', 'click', () => {
      if (this.#match.frame.status.frames >= this.#frames) this.#seek(0);
      this.#isPlaying = !this.#isPlaying;
    });
    byId('toggle').focus();
  }

  update(elapsed: number): void {
    if (this.#isPlaying && !shownPanel() && !document.hidden) {
      const step = Math.min(elapsed, 0.25) * Number(find('speed', HTMLSelectElement).value);
      this.#seconds += step;
      try {
        this.#app.show.take(this.#match.update(this.#seconds), step);
      } catch (error) {
        // It has run into the frame that the verdict names.
        toast(sentence(causeOf(error)));
        this.#seek(this.#frames);
      }
      this.#isPlaying = this.#match.frame.status.frames < this.#frames;
    }
    const { frames } = this.#match.frame.status;
    this.#bar.valueAsNumber = frames;
    setText('toggle', this.#isPlaying ? 'Pause' : 'Play');
    setText('time', `${this.#clock(frames)} / ${this.#clock(this.#frames)}`);
  }

  close(): void {
    this.#match.free();
  }

  #seek(frames: number): void {
    // Enough time passes for the camera to arrive and the sparks to go out.
    this.#app.show.take(this.#match.seek(frames), 2);
  }

  #clock(frames: number): string {
    const seconds = Math.floor(frames / this.#tickRate);
    return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, '0')}`;
  }
}

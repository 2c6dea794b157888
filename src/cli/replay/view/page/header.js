// What holds for the whole replay: who played, how it ended, whether it is sound and who signed it.

import { byId, element, tint, tinted } from './dom.js';

/** @import { Model, Report } from './model.js' */

const MAX_FIELDS_SHOWN = 50;

/** @param {number} frames */
const frameCount = frames => `${frames.toLocaleString('en')} frame${frames === 1 ? '' : 's'}`;

/**
 * @param {Report} report
 * @param {number} slot
 */
const nameOf = (report, slot) => tinted(element('bdi', '', report.players[slot]), tint(slot));

/**
 * Fills in the header, the finding under it and the record of the match.
 * @param {Model} model
 */
export function showHeader(model) {
  const { report, first, end } = model;
  document.title = `${report.players.join(' · ')} – Hitstop replay`;
  byId('players').append(...report.players.map((_, slot) => nameOf(report, slot)));
  byId('ending').append(...ending(model));
  byId('facts').textContent = [report.file, report.game, `rules ${report.rules_id.slice(0, 8)}`].join(' · ');
  Object.assign(byId('range'), {
    textContent: `frames ${first}–${end - 1}`,
    hidden: end - first === model.replayFrames,
  });
  const verdict = report.verdict === 'valid' ? `valid · ${frameCount(report.frames)}` : report.verdict;
  const caveat = report.declared_start ? ' · declared start' : '';
  Object.assign(byId('verdict'), { textContent: verdict + caveat, className: report.verdict });
  if (report.message) showFinding(model);
  showRecord(model);
}

/**
 * The result, or why there is none, with the players' own names.
 * @param {Model} model
 */
function ending({ report, ending: words }) {
  if (!report.result) {
    return words.split(/\bplayer (\d+)/).map((part, index) => (index % 2 ? nameOf(report, Number(part) - 1) : part));
  }
  const { winners, reason } = report.result;
  const names = winners.flatMap(number => [', ', nameOf(report, number - 1)]).slice(1);
  return [...(names.length ? names : ['Nobody']), ` ${winners.length > 1 ? 'win' : 'wins'} (${reason})`];
}

/** @param {Model} model */
function showFinding(model) {
  const { verdict, message, frames, fields = [], fields_frame: frame } = model.report;
  const lines = fields
    .slice(0, MAX_FIELDS_SHOWN)
    .map(({ field, here, there }) =>
      element('code', '', `${field}: ${here ?? 'absent'} shown here, ${there ?? 'absent'} in the file`),
    );
  const survivors = `The first ${frameCount(frames)} (${model.clock(frames)}) survive, and verify.`;
  /** @type {Record<string, string>} */
  const explanations = {
    incomplete: `the file was cut short. ${survivors}`,
    corrupt: `${message}. ${survivors}`,
    diverged: message + (fields.length ? `. The fields at ${frame === null ? 'the start' : `frame ${frame}`}:` : ''),
  };
  byId('finding').append(element('b', '', verdict), `: ${explanations[verdict] ?? message}`, ...lines);
  Object.assign(byId('finding'), { hidden: false, className: verdict });
}

/**
 * Signatures, leavers and labels, if there are any.
 * @param {Model} model
 */
function showRecord({ report, absences }) {
  const signers = report.signers?.some(signer => signer?.frames) ? report.signers : [];
  const lines = [
    ...signers.map((signer, slot) => {
      const key = Object.assign(element('code', '', signer?.key.slice(0, 16) ?? ''), { title: signer?.key ?? '' });
      const deed = signer?.frames ? [` signed ${frameCount(signer.frames)} as `, key] : [' signed nothing'];
      return element('li', 'signer', nameOf(report, slot), ...deed);
    }),
    ...absences.map(([frame, , text]) => {
      const line = element('li', 'absence', element('bdi', '', text), ` at frame ${frame}`);
      line.dataset.frame = String(frame);
      return line;
    }),
    ...Object.entries(report.labels ?? {}).map(([name, value]) =>
      element('li', 'label', `${name}: `, element('bdi', '', value)),
    ),
  ];
  byId('record').append(...lines);
  byId('record').hidden = lines.length === 0;
}

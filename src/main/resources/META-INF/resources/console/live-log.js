// What a job's driver prints, as it prints it.
import { get, jobPath } from './api.js';
import { h } from './dom.js';
import { bytes } from './format.js';
import { keepFresh } from './fresh.js';
import { card, problem } from './parts.js';

const TAIL_BYTES = 100_000;
const MAX_CHARACTERS = 400_000;

export function liveLog(signal, id) {
  const text = document.createTextNode('');
  const view = h('pre', { class: 'live', tabindex: 0 }, text);
  const note = h('p');
  let position = { tail: TAIL_BYTES };
  let attempt;
  const draw = piece => {
    const following = view.scrollHeight - view.scrollTop - view.clientHeight < 24;
    if (piece.text && attempt && piece.attempt !== attempt) {
      text.appendData(`\n[Attempt ${piece.attempt}]\n`);
    }
    if (piece.skippedBytes > 0) {
      text.appendData(`[${bytes(piece.skippedBytes)} of output are no longer kept]\n`);
    }
    text.appendData(piece.text);
    text.deleteData(0, Math.max(0, text.length - MAX_CHARACTERS));
    attempt = piece.text ? piece.attempt : attempt;
    position = { cursor: piece.cursor };
    view.hidden = text.length === 0;
    note.textContent = view.hidden ? `The driver has printed nothing${piece.ended ? '' : ' so far'}.`
      : text.length > TAIL_BYTES / 4 ? `Only the end may be shown here. For all of it, run: bobbin logs --follow ${id}` : '';
    if (following) {
      view.scrollTop = view.scrollHeight;
    }
    return piece.ended ? false : piece.more ? 0 : undefined;
  };
  keepFresh(signal, 1000, () => get(`${jobPath(id)}/logs/live?${new URLSearchParams(position)}`), draw,
    refusal => note.replaceChildren(problem(refusal.message)));
  return card('The driver’s output', note, view);
}

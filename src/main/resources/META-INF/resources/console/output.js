// What an ended job has made: its files, to download, and a word count's words, to search.
import { call, get, jobPath, token } from './api.js';
import { wordBars } from './chart.js';
import { h, update } from './dom.js';
import { field, loadingButton } from './form.js';
import { bytes, count, number } from './format.js';
import { keepFresh } from './fresh.js';
import { card, loading, problem } from './parts.js';

const TYPING_PAUSE_MS = 250;
const SHOWN_WORDS = 50;
const LARGE_BYTES = 64 << 20;

export function output(signal, job) {
  const files = card('Output files', fileList(signal, job.jobId));
  return job.type === 'wordcount' ? h('div', { class: 'columns' }, h('div', {}, wordSearch(signal, job.jobId)), h('div', {}, files)) : files;
}

function fileList(signal, id) {
  const view = h('div', {}, loading());
  const files = [];
  const load = cursor => get(`${jobPath(id)}/output?${new URLSearchParams({ cursor })}`);
  const draw = ({ files: more, nextCursor }) => {
    files.push(...more);
    files.sort((one, other) => one.name.startsWith('_') - other.name.startsWith('_'));
    update(view,
      files.length === 0 ? h('p', {}, 'It has made no file.')
        : h('ul', { class: 'times files' }, files.map(file => h('li', { 'data-key': file.name }, download(id, file), ' ', h('small', {}, bytes(file.size))))),
      nextCursor && loadingButton('More files', () => load(nextCursor), draw));
    return false;
  };
  keepFresh(signal, 5000, () => load(''), draw, refusal => {
    update(view, h('p', { class: 'notice' }, refusal.message));
    return false;
  });
  return view;
}

/** A plain link lets the browser stream the file, but cannot carry a token. */
function download(id, { name, size }) {
  const path = `${jobPath(id)}/output/${name.split('/').map(encodeURIComponent).join('/')}`;
  const fileName = name.split('/').at(-1);
  if (!token.get()) {
    return h('a', { href: path, download: fileName }, name);
  }
  const save = async () => {
    const target = size > LARGE_BYTES && await window.showSaveFilePicker?.({ suggestedName: fileName });
    const response = await call(path, { signal: null });
    if (target) {
      return response.body.pipeTo(await target.createWritable());
    }
    const href = URL.createObjectURL(await response.blob());
    h('a', { href, download: fileName }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  };
  return loadingButton(name, save, () => {});
}

function wordSearch(signal, id) {
  const found = h('div', { role: 'status' });
  let latest;
  const search = async text => {
    const stale = () => signal.aborted || latest !== text;
    let words = [];
    let matches = 0;
    // A call reads only a stretch of a large result.
    for (let cursor = ''; cursor !== null && !stale();) {
      const stretch = await get(`${jobPath(id)}/words?${new URLSearchParams({ q: text, limit: SHOWN_WORDS, ...cursor && { cursor } })}`);
      words = [...words, ...stretch.words].sort((one, other) => other.count - one.count).slice(0, SHOWN_WORDS);
      matches += stretch.matches;
      cursor = stretch.nextCursor;
      if (!stale()) {
        update(found,
          h('p', {}, cursor ? 'Still searching. So far: ' : '', `${count(matches, 'word')} with “${text}”`,
            matches > words.length ? `; these are the ${number(words.length)} most frequent.` : '.'),
          wordBars(words));
      }
    }
  };
  let pause;
  const oninput = ({ target }) => {
    const text = latest = target.value.trim();
    clearTimeout(pause);
    update(found, text !== '' && loading());
    pause = setTimeout(() => text && search(text).catch(failure => latest === text && update(found, problem(failure.message))), TYPING_PAUSE_MS);
  };
  return card('All words', field('Find a word', h('input', { name: 'word', type: 'search', placeholder: 'Any part of it', oninput })), found);
}

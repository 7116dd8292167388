// What a job found, as bars.
import { h } from './dom.js';
import { bytes, number } from './format.js';
import { card } from './parts.js';

const OUTCOMES = ['copied', 'inherited', 'skipped', 'deferred', 'ignored', 'failed'];
const GROUPS = {
  pending: 'Would be copied', copied: 'Largest copied', inherited: 'Largest inherited from an earlier job', failed: 'Failed',
};

export function chart(job) {
  return job.topWords?.length > 0 ? card('Top words', wordBars(job.topWords)) : job.counters.FILES_TOTAL !== undefined && files(job);
}

export function wordBars(words) {
  return bars(words.map(({ word, count }) => ({ name: word, value: count, text: number(count) })));
}

function files({ counters, finishTime, files = [] }) {
  const { FILES_COPIED = 0, FILES_NEW = 0, FILES_REPLACED = 0, FILES_TOTAL, BYTES_COPIED = 0, BYTES_TOTAL = 0 } = counters;
  const totals = OUTCOMES
    .map(outcome => ({ name: outcome, outcome, value: counters[`FILES_${outcome.toUpperCase()}`] }))
    .filter(total => total.value > 0)
    .map(total => ({ ...total, text: number(total.value) }));
  const named = files.map(({ source, target = '', size, outcome, change, note }) => ({
    name: source + (source.endsWith(target) ? '' : ` as ${target}`) + (change === 'replaced' ? ' (replaced)' : ''),
    value: size, text: bytes(size), outcome, note }));
  const groups = Map.groupBy(named, ({ outcome }) => GROUPS[outcome] ?? 'With a fault');
  return card('Files',
    h('p', {}, `Copied ${bytes(BYTES_COPIED)} of ${bytes(BYTES_TOTAL)}`,
      finishTime ? '.' : `, and ${number(FILES_COPIED)} of ${number(FILES_TOTAL)} files.`,
      FILES_NEW + FILES_REPLACED > 0 && ` New files: ${number(FILES_NEW)}. Replaced files: ${number(FILES_REPLACED)}.`),
    totals.length > 0 && bars(totals),
    [...groups].map(([title, rows]) => [h('h3', {}, title), bars(rows)]));
}

/** A table, so that a screen reader gets the names and the numbers. */
function bars(rows) {
  const most = Math.max(1, ...rows.map(row => row.value));
  return h('div', { class: 'bars' }, h('table', {}, h('tbody', {}, rows.map(({ name, value, text, outcome, note }) =>
    h('tr', { class: outcome },
      h('th', { scope: 'row' }, h('div', {}, name, note && h('small', {}, note))),
      h('td', {}, text),
      h('td', { 'aria-hidden': 'true' }, h('div', { style: { width: `${(100 * value) / most}%` } })))))));
}

// What failed today, what runs and what waits, on one page.
import { get } from './api.js';
import { h, update } from './dom.js';
import { number } from './format.js';
import { keepFresh } from './fresh.js';
import { jobTable } from './job-table.js';
import { heading, listAddress, loading, problem } from './parts.js';
import { apiQuery, countOf, FAILED, loadCounts, RUNNING, tiles, WAITING } from './today.js';

const ROWS = 8;
const SECTIONS = [[FAILED, 'No job has failed today.'], [RUNNING, 'No job is running.'], [WAITING, 'No job is waiting.']];

export function overviewPage(main, signal) {
  const page = h('div', {}, tiles(), loading());
  main.append(h('div', { class: 'title' }, heading('Overview'), h('span', { id: 'maintenance-switch', class: 'last' })), page);
  const load = () => Promise.all([
    loadCounts(), ...SECTIONS.map(([group]) => get(`api/jobs?${apiQuery({ ...group.filters, limit: ROWS })}`))]);
  const draw = ([counts, ...pages]) =>
    update(page, tiles(counts), SECTIONS.map(([group, none], index) => section(group, countOf(group, counts), pages[index], none)));
  keepFresh(signal, 2000, load, draw, refusal => update(page, problem(refusal.message)));
}

function section(group, total, { jobs, nextCursor }, none) {
  const { title, filters } = group;
  return h('section', { class: 'card flush', 'data-key': title },
    h('h2', {}, title, nextCursor && h('a', { href: listAddress(filters) }, `Show all ${number(total)}`)),
    jobs.length > 0 ? jobTable(jobs) : h('p', {}, none));
}

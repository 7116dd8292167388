// A template's recent runs, as marks that lead to their jobs.
import { get } from './api.js';
import { h } from './dom.js';
import { capitalized, localTime } from './format.js';
import { jobAddress } from './parts.js';

/** So that colour is not the only sign. */
const SIGNS = { PENDING: '·', RUNNING: '▸', SUCCEEDED: '✓', FAILED: '✕', KILLED: '–', REJECTED: '!' };

/** Newest first. */
export async function loadRuns({ name, tenant }, limit) {
  return (await get(`api/jobs?${new URLSearchParams({ template: name, limit })}`, tenant)).jobs;
}

export function mark({ jobId, status }) {
  const text = `${jobId}: ${capitalized(status)}`;
  return h('a', { class: `mark ${status}`, href: jobAddress(jobId), title: text, 'aria-label': text, 'data-key': jobId }, SIGNS[status]);
}

/** A column for each run, with the latest nominal time first, and a row for each step. */
export function grid(runs) {
  const columns = runs.toSorted((one, other) => Date.parse(other.nominalTime) - Date.parse(one.nominalTime));
  const stepIds = new Set(runs.flatMap(run => run.steps ?? []).map(step => step.id));
  const row = (title, jobOf) => h('tr', { 'data-key': title }, h('th', { scope: 'row' }, title),
    columns.map(run => h('td', { 'data-key': run.jobId }, jobOf(run) && mark(jobOf(run)))));
  const head = ({ nominalTime }) => {
    const [, day, clock] = localTime(nominalTime).match(/(\d\d-\d\d) (\d\d:\d\d)/);
    return h('th', { scope: 'col', title: localTime(nominalTime) }, day, h('br'), clock);
  };
  return h('div', { class: 'grid' }, h('table', {},
    h('thead', {}, h('tr', {}, h('td'), columns.map(head))),
    h('tbody', {},
      row('Whole run', run => run),
      [...stepIds].map(id => row(id, run => run.steps?.find(step => step.id === id))))));
}

// A template's recent runs, as marks that lead to their jobs.
import { get } from './api.js';
import { h } from './dom.js';
import { capitalized, localTime } from './format.js';
import { jobAddress } from './parts.js';

/** So that colour is not the only sign. */
const SIGNS = { PENDING: '·', RUNNING: '▸', SUCCEEDED: '✓', FAILED: '✕', KILLED: '–', REJECTED: '!', NOT_RUN: '○' };

/** Newest first. */
export async function loadRuns({ name, tenant }, limit) {
  return (await get(`api/jobs?${new URLSearchParams({ template: name, limit })}`, tenant)).jobs;
}

/** A step that ended while one before it had not succeeded never started, and shows as NOT_RUN. */
export function shownSteps(steps = []) {
  const unfinished = new Set(steps.filter(step => step.status !== 'SUCCEEDED').map(step => step.id));
  return steps.map(step => (['FAILED', 'KILLED'].includes(step.status) && step.after.some(id => unfinished.has(id)) ? { ...step, status: 'NOT_RUN' } : step));
}

export function mark({ jobId, status }) {
  const text = `${jobId}: ${capitalized(status.replace('_', ' '))}`;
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
      [...stepIds].map(id => row(id, run => shownSteps(run.steps).find(step => step.id === id))))));
}

// One job: how it stands, what went wrong, and what it found.
import { actions } from './actions.js';
import { get, getText, jobPath } from './api.js';
import { chart } from './chart.js';
import { h, update } from './dom.js';
import { localTime, number, percent, withLocalTimes } from './format.js';
import { keepFresh } from './fresh.js';
import { backfill, pipeline } from './groups.js';
import { details, timeline } from './job-facts.js';
import { statusBadge } from './job-table.js';
import { errorText, TYPES } from './job-types.js';
import { liveLog } from './live-log.js';
import { output } from './output.js';
import { card, folded, heading, jobLink, jobLinks, listAddress, loading, problem, progress } from './parts.js';
import { session } from './session.js';

const ENDED_PAUSE_MS = 3000;
/** The times that start Bobbin's own lines. What a user's code printed stays as it is. */
const LOG_TIMES = /^\d{4}-[\d-]+T[\d:.]+Z(?= (attempt \d+ |SUCCEEDED|FAILED|KILLED|REJECTED))/gm;

export function jobPage(main, signal, { name: id }) {
  const title = (...more) => h('div', { class: 'title' }, heading(id), more);
  const page = h('div', {}, title(), loading());
  // It keeps its own state, and so is made once.
  const own = h('div');
  const records = h('div');
  main.append(page, own, records);
  let shown;
  const load = async () => {
    const job = await get(`${jobPath(id)}${shown ? '?wait=1s' : ''}`);
    // The log comes second, so that it is whole when the job is seen to have ended.
    const settled = job.finishTime && job.finishTime === shown?.job.finishTime;
    return settled ? { ...shown, job } : { job, log: await getText(`${jobPath(id)}/logs`), steps: job.steps && await get(`${jobPath(id)}/steps`) };
  };
  const draw = loaded => {
    const { job, log, steps } = shown = loaded;
    update(page, title(statusBadge(job), actions(job)), state(job), steps && pipeline(job, steps), summary(job));
    update(records, recordsOf(job, log));
    if (!own.firstChild && TYPES.get(job.type)?.hasDriver && job.attempt > 0) {
      own.append(liveLog(signal, job.jobId));
    } else if (!own.firstChild && job.outputPath) {
      own.append(output(signal, job));
    }
    // The next call waits for the job's end, and so is a pause of its own.
    return job.finishTime ? ENDED_PAUSE_MS : 0;
  };
  const refused = ({ message, status }) => update(page, title(), problem(message),
    status === 404 && prefixHint(id),
    status === 404 && h('p', {}, h('a', { href: listAddress({ search: id }) }, 'Search ids, names and labels for it')));
  keepFresh(signal, 1000, load, draw, refused);
}

function prefixHint(id) {
  const ids = session.tenants.filter(tenant => tenant !== 'default').map(tenant => `${tenant}~${id}`);
  return session.tenants.length > 1 && !id.includes('~') && h('p', { 'data-key': 'prefix' }, 'A job’s whole id starts with its tenant. Try ', jobLinks(ids), '.');
}

function state(job) {
  const notice = (key, ...content) => h('p', { class: 'notice', 'data-key': key }, content);
  const reasons = job.waits?.map((wait, index) => [index > 0 && ', ', reason(wait)]);
  return [
    job.status === 'RUNNING' && h('p', { class: 'running', 'data-key': 'progress' }, progress(job), percent(job)),
    job.stopping && notice('stopping', job.stopping === 'CANCELLED'
      ? `It has been cancelled${job.cancelledBy ? ` by ${job.cancelledBy}` : ''}, and ends once its work has stopped.`
      : `This attempt is being stopped after ${job.stopping}.`),
    reasons && notice('waiting', 'Waiting for ', reasons),
    (job.reruns || job.redoneAs) && notice('reruns', job.reruns && ['It has been rerun as ', jobLinks(job.reruns), '. '],
      job.redoneAs && [jobLink(job.redoneAs.jobId), job.redoneAs.status === 'SUCCEEDED' ? ' has done its work.' : ' is doing its work.']),
    job.error && h('p', { class: `problem ${job.error.message.includes('\n') ? 'trace' : ''}`, 'data-key': 'error' }, h('strong', {}, job.error.code), errorText(job)),
  ];
}

function reason({ kind, text, jobs }) {
  return kind === 'data' ? [h('code', {}, text), ' to appear']
    : withLocalTimes(text).split(/([\w.~-]+)/).map(word => (jobs.includes(word) ? jobLink(word) : word));
}

function summary(job) {
  const [first, ...beside] = [job.backfill ? backfill(job) : chart(job), card('Timeline', timeline(job)), card('Details', details(job))].filter(Boolean);
  return h('div', { class: 'columns', 'data-key': 'summary' }, h('div', {}, first), h('div', {}, beside));
}

function recordsOf(job, log) {
  const counters = Object.entries(job.counters).sort();
  return [
    job.warnings.length > 0 && card('Warnings', h('ul', {}, job.warnings.map(warning => h('li', {}, withLocalTimes(warning))))),
    log !== '' && folded('Log', job.status === 'FAILED', h('pre', { tabindex: 0 }, log.replace(LOG_TIMES, localTime))),
    counters.length > 0 && folded('Counters', false, h('dl', { class: 'counters' },
      counters.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, number(value)))))),
    job.request && folded('Request', false, h('pre', { tabindex: 0 }, JSON.stringify(job.request, null, 2))),
  ];
}

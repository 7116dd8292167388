// Jobs as the rows of a table.
import { h } from './dom.js';
import { bytes, count, elapsed, percent, withLocalTimes } from './format.js';
import { errorText } from './job-types.js';
import { badge, chips, jobAddress, jobLink, progress, table, time } from './parts.js';

const COLUMNS = ['Job', 'Status', 'Type', 'Submitted', 'Time', 'Note'];
/** A note has little room, and the end of a path says most. */
const LONG_PATHS = /\b\w{2,12}:\/\/[^\s']{0,1000}(\/[^\s'/]+\/[^\s'/]+)/g;

export const jobTable = jobs => table('jobs', COLUMNS, jobs.map(row));

/** A job that has been cancelled is RUNNING until its application has stopped. */
export function statusBadge(job) {
  return job.stopping ? badge('KILLED', job.stopping === 'CANCELLED' ? 'CANCELLING' : 'STOPPING') : badge(job.status);
}

function row(job) {
  const { name, labels } = chips(job);
  return h('tr', { 'data-key': job.jobId },
    h('th', { scope: 'row' }, jobLink(job.jobId), job.status === 'REJECTED' && job.requestId && h('span', { class: 'chip' }, job.requestId), redone(job), name, labels),
    h('td', { class: 'status' }, statusBadge(job)),
    h('td', {}, job.type),
    h('td', {}, time(job.submitTime)),
    h('td', {}, elapsed(job)),
    h('td', { class: 'note', title: explanation(job) }, h('div', {}, explanation(job)?.replace(LONG_PATHS, '…$1') ?? achievement(job))));
}

function redone({ redoneAs }) {
  return redoneAs && h('a', { class: `chip redone ${redoneAs.status}`, href: jobAddress(redoneAs.jobId), title: redoneAs.jobId },
    redoneAs.status === 'SUCCEEDED' ? 'repaired by a rerun' : 'being rerun');
}

function explanation(job) {
  return job.error ? errorText(job) : job.waitingFor && withLocalTimes(`Waiting for ${job.waitingFor.join(', ')}`);
}

function achievement(job) {
  if (!job.finishTime) {
    return [progress(job), percent(job)];
  }
  const { TOTAL_WORDS, FILES_COPIED, BYTES_COPIED } = job.counters;
  return [
    TOTAL_WORDS !== undefined && count(TOTAL_WORDS, 'word'),
    FILES_COPIED !== undefined && `${count(FILES_COPIED, 'file')} copied, ${bytes(BYTES_COPIED)}`,
    job.exitCode !== undefined && `exit code ${job.exitCode}`,
    job.steps && count(job.steps.length, 'step'),
    job.warnings.length > 0 && count(job.warnings.length, 'warning'),
    job.rerunOf && `rerun of ${job.rerunOf}`,
  ].filter(Boolean).join(' · ');
}

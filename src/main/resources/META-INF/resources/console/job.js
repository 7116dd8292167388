// One job: how it stands, what went wrong, and what it found.
import { get, getText, jobPath, keepFresh } from './api.js';
import { actions } from './actions.js';
import { chart } from './chart.js';
import { h, update } from './dom.js';
import { badge, card, elapsed, heading, jobLink, labels, number, percent, problem, progress, time } from './parts.js';

export function jobPage(main, signal, id) {
  const title = (...more) => h('div', { class: 'title' }, heading(id), more);
  const page = h('div', {}, title());
  main.append(page);
  const load = async () => {
    // The log comes second, so that it is whole when the job is seen to have ended.
    const job = await get(jobPath(id));
    return { job, log: await getText(`${jobPath(id)}/logs`) };
  };
  const draw = ({ job, log }) => {
    update(page, title(badge(job.status), actions(job)), state(job), body(job, log));
    // A rejection is found by its request's id only until a job takes that id.
    return !job.finishTime || (job.status === 'REJECTED' && job.jobId !== id);
  };
  keepFresh(signal, 1000, load, draw, refusal => update(page, title(), problem(refusal.message)));
}

function state(job) {
  const reasons = job.waits?.map(({ text, jobs }, index) =>
    [index > 0 && ', ', text.split(/([\w.~-]+)/).map(word => jobs.includes(word) ? jobLink(word) : word)]);
  return [
    job.status === 'RUNNING' && h('p', { class: 'running', 'data-key': 'progress' }, progress(job), percent(job)),
    reasons && h('p', { class: 'notice', 'data-key': 'waiting' }, 'Waiting for ', reasons),
    job.error && h('p', { class: 'problem', 'data-key': 'error' }, h('strong', {}, job.error.code), job.error.message),
  ];
}

function body(job, log) {
  const counters = Object.entries(job.counters).sort();
  const [first, ...beside] = [chart(job), card('Timeline', timeline(job)), card('Details', facts(job))].filter(Boolean);
  return h('div', { 'data-key': 'body' },
    h('div', { class: 'columns' }, h('div', {}, first), h('div', {}, beside)),
    job.warnings.length > 0 && card('Warnings', h('ul', {}, job.warnings.map(warning => h('li', {}, warning)))),
    log !== '' && folded('Log', job.status === 'FAILED' || job.type === 'jar', h('pre', { tabindex: 0 }, log)),
    counters.length > 0 && folded('Counters', false, h('dl', { class: 'counters' },
      counters.map(([name, value]) => h('div', {}, h('dt', {}, name), h('dd', {}, number(value)))))),
    job.request && folded('Request', false, h('pre', { tabindex: 0 }, JSON.stringify(job.request, null, 2))));
}

function folded(title, open, content) {
  return h('details', { class: 'card', open, 'data-key': `${title} ${open}` }, h('summary', {}, title), content);
}

function facts(job) {
  const after = [job.request?.after, job.request?.inputFrom].flat().filter(Boolean)
    .map(id => (job.tenant === 'default' || `${id}`.includes('~') ? id : `${job.tenant}~${id}`));
  const children = job.applicationIds.filter(id => !job.attempts.some(attempt => attempt.applicationId === id));
  const rows = {
    'Type': job.type,
    'Name': job.name && h('a', { href: `#/?${new URLSearchParams({ name: job.name })}` }, job.name),
    'Request id': job.status === 'REJECTED' && job.requestId,
    'Tenant': job.tenant !== 'default' && job.tenant,
    'Engine': job.engine === 'yarn' ? `YARN, queue ${job.queue}` : job.engine,
    'Time': elapsed(job),
    'Words': job.totalWords !== undefined && number(job.totalWords),
    'Exit code': job.exitCode?.toString(),
    'Output': job.outputPath && h('code', {}, job.outputPath),
    'Manifest': job.manifestPath && h('code', {}, job.manifestPath),
    'Rerun of': job.rerunOf && jobLink(job.rerunOf),
    'Rerun as': job.reruns?.map(id => h('div', {}, jobLink(id))),
    'After': after.map(id => h('div', {}, jobLink(id))),
    'Its jobs': children.map(id => h('div', {}, application(id, siblingUrl(job.trackingUrl, id)))),
    'Labels': labels(job),
  };
  return h('dl', { class: 'facts' }, Object.entries(rows)
    .filter(([, value]) => value && value.length !== 0)
    .map(([name, value]) => [h('dt', { 'data-key': name }, name), h('dd', { 'data-key': name }, value)]));
}

function timeline(job) {
  const step = (status, instant, what, ...more) =>
    h('li', { class: status }, h('div', {}, h('strong', {}, what), time(instant)), more);
  const statusOf = attempt => (attempt.error ? 'FAILED' : attempt.finishTime ? 'SUCCEEDED' : 'RUNNING');
  return h('ol', { class: 'timeline' },
    step('PENDING', job.submitTime, 'Submitted'),
    job.attempts.map(attempt => step(statusOf(attempt), attempt.startTime, `Attempt ${attempt.attempt} · ${elapsed(attempt)}`,
      attempt.applicationId && h('p', {}, application(attempt.applicationId, attempt.trackingUrl)),
      attempt.error && h('p', {}, attempt.error.message))),
    job.finishTime && step(job.status, job.finishTime, job.status[0] + job.status.slice(1).toLowerCase()));
}

/** An application chooses its own tracking URL, so only a web address becomes a link. */
function application(id, url) {
  return /^https?:\/\//.test(url) ? h('a', { href: url, target: '_blank', rel: 'noreferrer' }, id) : id;
}

/** YARN's proxy has the page of every application, at an address that differs only in the id. */
function siblingUrl(url, id) {
  const proxy = url?.match(/^(.*\/proxy\/)application_/);
  return proxy && `${proxy[1]}${id}/`;
}

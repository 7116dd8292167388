// The jobs, newest first. The filters are kept in the address, so a listing can be bookmarked.
import { get, keepFresh } from './api.js';
import { h, update } from './dom.js';
import {
  badge, bytes, elapsed, field, heading, jobAddress, jobLink, labels, number, percent, problem, progress, select, time,
} from './parts.js';

const STATUSES = [
  ['', 'Any'], ['pending,running', 'Active'], ['failed,killed,rejected', 'Unsuccessful'], ['pending', 'Pending'],
  ['running', 'Running'], ['succeeded', 'Succeeded'], ['failed', 'Failed'], ['killed', 'Killed'], ['rejected', 'Rejected'],
];
const TYPES = [['', 'Any'], ['wordcount', 'wordcount'], ['ftp-ingest', 'ftp-ingest'], ['jar', 'jar']];
const PERIODS = [['', 'Any time'], ['1h', 'Last hour'], ['24h', 'Last 24 hours'], ['7d', 'Last 7 days']];
const COLUMNS = ['Job', 'Status', 'Type', 'Submitted', 'Time', 'Note'];

export function listPage(main, signal, query) {
  const jobs = h('div');
  let listing;
  const list = () => {
    listing?.abort();
    listing = new AbortController();
    keepFresh(AbortSignal.any([signal, listing.signal]), 2000, () => get(`api/jobs?${query}`),
      page => update(jobs, page.jobs.length ? table(page.jobs) : nothing(query), pager(query, page.nextCursor)),
      refusal => update(jobs, problem(refusal.message)));
  };
  const filter = chosen => {
    query = new URLSearchParams([...chosen].filter(([, value]) => value));
    history.replaceState(null, '', `#/?${query}`);
    list();
  };
  main.append(h('div', { class: 'title' }, heading('Jobs'), finder()), filters(query, filter), jobs);
  list();
}

function finder() {
  const id = h('input', { type: 'search', required: true, placeholder: 'Open a job by its id', 'aria-label': 'Job id' });
  const onsubmit = event => {
    event.preventDefault();
    location.hash = jobAddress(id.value.trim());
  };
  return h('form', { role: 'search', onsubmit }, id);
}

function filters(query, filter) {
  const form = h('form', { class: 'filters', 'aria-label': 'Filters', oninput: () => filter(new FormData(form)) },
    field('Status', select('status', STATUSES)),
    field('Type', select('type', TYPES)),
    field('Submitted', select('since', PERIODS)),
    field('Name', h('input', { name: 'name', placeholder: 'nightly-pull' })),
    field('Label', h('input', { name: 'label', placeholder: 'team=search' })));
  for (const control of form.elements) {
    const value = query.get(control.name) ?? '';
    if (control.options && ![...control.options].some(option => option.value === value)) {
      control.append(h('option', { value }, value));
    }
    control.value = value;
  }
  return form;
}

function table(jobs) {
  return h('div', { class: 'card flush', 'data-key': 'jobs' },
    h('table', { class: 'jobs' },
      h('thead', {}, h('tr', {}, COLUMNS.map(column => h('th', { scope: 'col' }, column)))),
      h('tbody', {}, jobs.map(row))));
}

function row(job) {
  return h('tr', { 'data-key': job.jobId },
    h('th', { scope: 'row' }, jobLink(job.jobId), job.name && h('span', { class: 'chip' }, job.name), labels(job)),
    h('td', {}, badge(job.status)),
    h('td', {}, job.type),
    h('td', {}, time(job.submitTime)),
    h('td', {}, elapsed(job)),
    h('td', { class: 'note', title: job.error?.message }, note(job)));
}

function note(job) {
  if (job.error) {
    return job.error.message;
  }
  if (job.waitingFor) {
    return `Waiting for ${job.waitingFor.join(', ')}`;
  }
  if (!job.finishTime) {
    return [progress(job), percent(job)];
  }
  const { TOTAL_WORDS, FILES_COPIED, BYTES_COPIED } = job.counters;
  const count = (amount, noun) => `${number(amount)} ${noun}${amount === 1 ? '' : 's'}`;
  return [
    TOTAL_WORDS !== undefined && count(TOTAL_WORDS, 'word'),
    FILES_COPIED !== undefined && `${count(FILES_COPIED, 'file')} copied, ${bytes(BYTES_COPIED)}`,
    job.warnings.length > 0 && count(job.warnings.length, 'warning'),
    job.rerunOf && `rerun of ${job.rerunOf}`,
  ].filter(Boolean).join(' · ');
}

function nothing(query) {
  return h('div', { class: 'card empty' }, query.size
    ? ['No job matches. ', h('a', { href: '#/' }, 'Show all jobs')]
    : ['No jobs yet. ', h('a', { href: '#/new' }, 'Start a word count')]);
}

function pager(query, nextCursor) {
  const link = (text, cursor) => {
    const kept = [...query].filter(([name]) => name !== 'cursor');
    const href = `#/?${new URLSearchParams(cursor ? [...kept, ['cursor', cursor]] : kept)}`;
    return h('a', { class: 'button', href, 'data-key': text }, text);
  };
  return h('nav', { class: 'buttons', 'aria-label': 'Pages' },
    query.has('cursor') && link('Newest'), nextCursor && link('Older', nextCursor));
}

// The jobs, newest first. The filters are kept in the address, so a listing can be bookmarked.
import { get } from './api.js';
import { cancelManyButton } from './cancel-many.js';
import { h, update } from './dom.js';
import { field, select } from './form.js';
import { keepFresh } from './fresh.js';
import { jobTable } from './job-table.js';
import { TYPES } from './job-types.js';
import { heading, listAddress, loading, problem } from './parts.js';
import { may } from './session.js';
import { apiQuery, loadCounts, tiles } from './today.js';

const STATUSES = [
  ['', 'Any'], ['pending,running', 'Active'], ['failed,killed,rejected', 'Unsuccessful'], ['pending', 'Pending'],
  ['running', 'Running'], ['succeeded', 'Succeeded'], ['failed', 'Failed'], ['killed', 'Killed'], ['rejected', 'Rejected'],
];
const PERIODS = [['', 'Any time'], ['1h', 'Last hour'], ['today', 'Today'], ['24h', 'Last 24 hours'], ['7d', 'Last 7 days']];
/** The filters that links set, and the form does not. */
const LINKED = { name: 'Name', label: 'Label', template: 'Template', endedSince: 'Ended since', steps: 'Steps of pipelines' };

export function listPage(main, signal, { query }) {
  const today = h('div', {}, tiles());
  const jobs = h('div');
  const cancel = h('span', { class: 'last' });
  let listing;
  const list = () => {
    listing?.abort();
    listing = new AbortController();
    const draw = (...content) => update(jobs, linkedFilters(query), content);
    update(cancel);
    draw(loading());
    keepFresh(AbortSignal.any([signal, listing.signal]), 2000, () => get(`api/jobs?${apiQuery(query)}`),
      page => {
        update(cancel, may('submitter') && page.jobs.some(job => !job.finishTime) && cancelManyButton(query));
        draw(page.jobs.length > 0 ? h('div', { class: 'card flush', 'data-key': 'jobs' }, jobTable(page.jobs)) : nothing(query, page),
          pager(query, page.nextCursor));
      },
      refusal => draw(problem(refusal.message)));
  };
  const filter = chosen => {
    const kept = [...query].filter(([name]) => !chosen.has(name) && name !== 'cursor');
    query = new URLSearchParams([...[...chosen].map(([name, value]) => [name, value.trim()]).filter(([, value]) => value), ...kept]);
    history.replaceState(history.state, '', listAddress(query));
    list();
  };
  main.append(h('div', { class: 'title' }, heading('Jobs'), cancel), today, filters(query, filter), jobs);
  list();
  keepFresh(signal, 4000, loadCounts, counts => update(today, tiles(counts)));
}

function filters(query, filter) {
  const form = h('form', {
    class: 'filters', 'aria-label': 'Filters', oninput: () => filter(new FormData(form)), onsubmit: event => event.preventDefault(),
  },
  field('Search', h('input', { name: 'search', placeholder: 'Parts of an id, a name or labels', autocomplete: 'off' })),
  field('Status', select('status', STATUSES)),
  field('Type', select('type', [['', 'Any'], ...[...TYPES.keys(), 'pipeline', 'backfill'].map(type => [type, type])])),
  field('Submitted', select('since', PERIODS)));
  for (const control of form.elements) {
    const value = query.getAll(control.name).join(control.options ? ',' : ' ');
    if (control.options && ![...control.options].some(option => option.value === value)) {
      control.append(h('option', { value }, value));
    }
    control.value = value;
  }
  return form;
}

function linkedFilters(query) {
  const all = [...query].filter(([name]) => name !== 'cursor');
  const chip = filter => {
    const [name, value] = filter;
    const text = `${LINKED[name]}: ${name === 'steps' && value === 'false' ? 'hidden' : value}`;
    const href = listAddress(all.filter(other => other !== filter));
    return h('a', { class: 'chip', href, 'aria-label': `Remove the filter ${text}` }, text, ' ✕');
  };
  return h('div', { class: 'linked', 'data-key': 'linked' }, all.filter(([name]) => Object.hasOwn(LINKED, name)).map(chip));
}

function nothing(query, { nextCursor }) {
  return h('div', { class: 'card empty', 'data-key': 'nothing' }, query.size
    ? [nextCursor ? 'No recent job matches, but an older one may. ' : 'No job matches. ', h('a', { href: '#/' }, 'Show all jobs')]
    : ['No jobs yet. ', may('submitter') && h('a', { href: '#/new' }, 'Start a word count')]);
}

function pager(query, nextCursor) {
  const link = (text, cursor) => {
    const kept = [...query].filter(([name]) => name !== 'cursor');
    return h('a', { class: 'button', href: listAddress(cursor ? [...kept, ['cursor', cursor]] : kept), 'data-key': text }, text);
  };
  return h('nav', { class: 'buttons', 'aria-label': 'Pages' },
    query.has('cursor') && link('Newest'), nextCursor && link('Older', nextCursor));
}

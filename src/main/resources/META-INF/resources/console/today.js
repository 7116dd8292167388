// How many jobs run, wait and have ended today. A day starts at midnight in the browser's time zone.
import { get } from './api.js';
import { h } from './dom.js';
import { number } from './format.js';
import { listAddress } from './parts.js';

export const RUNNING = { title: 'Running', tone: 'RUNNING', filters: { status: 'running' } };
export const WAITING = { title: 'Waiting', tone: 'PENDING', filters: { status: 'pending' } };
export const FAILED = { title: 'Unsuccessful today', tone: 'FAILED', filters: { status: 'failed,killed,rejected', endedSince: 'today' } };
const SUCCEEDED = { title: 'Succeeded today', tone: 'SUCCEEDED', filters: { status: 'succeeded', endedSince: 'today' } };

/** The console's filters as the API's, which knows no `today`. */
export function apiQuery(filters) {
  const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
  return new URLSearchParams([...new URLSearchParams(filters)]
    .map(([name, value]) => [name, /^(since|endedSince)$/.test(name) && value === 'today' ? midnight : value]));
}

export const loadCounts = () => get(`api/counts?${apiQuery({ endedSince: 'today' })}`);

export function countOf({ filters }, counts) {
  return filters.status.split(',').reduce((sum, status) => sum + counts[status.toUpperCase()], 0);
}

/** Without counts, they hold their place. */
export function tiles(counts) {
  return h('nav', { class: 'tiles', 'aria-label': 'Today', 'data-key': 'tiles' }, [RUNNING, WAITING, FAILED, SUCCEEDED].map(group => {
    const amount = counts && countOf(group, counts);
    return h('a', { class: `card ${amount ? group.tone : ''}`, href: listAddress(group.filters) },
      h('strong', {}, counts ? number(amount) : '–'), ' ', group.title);
  }));
}

// How many jobs run, wait and have ended today. A day starts at midnight in the browser's time zone.
import { get } from './api.js';
import { h } from './dom.js';
import { number } from './format.js';
import { listAddress } from './parts.js';

/** A pipeline counts as one job, so its steps are left out. */
const tile = (title, tone, filters) => ({ title, tone, filters: { ...filters, steps: false } });

export const RUNNING = tile('Running', 'RUNNING', { status: 'running' });
export const WAITING = tile('Waiting', 'PENDING', { status: 'pending' });
export const FAILED = tile('Unsuccessful today', 'FAILED', { status: 'failed,killed,rejected', endedSince: 'today' });
const SUCCEEDED = tile('Succeeded today', 'SUCCEEDED', { status: 'succeeded', endedSince: 'today' });

/** The console's filters as the API's, which knows no `today`. */
export function apiQuery(filters) {
  const midnight = new Date(new Date().setHours(0, 0, 0, 0)).toISOString();
  return new URLSearchParams([...new URLSearchParams(filters)]
    .map(([name, value]) => [name, /^(since|endedSince)$/.test(name) && value === 'today' ? midnight : value]));
}

export const loadCounts = () => get(`api/counts?${apiQuery({ endedSince: 'today', steps: false })}`);

export function countOf({ filters }, counts) {
  return filters.status.split(',').reduce((sum, status) => sum + counts[status.toUpperCase()], 0);
}

/** Until the counts have loaded, the tiles show a dash. */
export function tiles(counts) {
  return h('nav', { class: 'tiles', 'aria-label': 'Today', 'data-key': 'tiles' }, [RUNNING, WAITING, FAILED, SUCCEEDED].map(group => {
    const amount = counts && countOf(group, counts);
    return h('a', { class: `card ${amount ? group.tone : ''}`, href: listAddress(group.filters) },
      h('strong', {}, counts ? number(amount) : '–'), ' ', group.title);
  }));
}

// The banner that says that nothing new starts, and an admin's switch for it.
import { get, post } from './api.js';
import { h, update } from './dom.js';
import { ask, field } from './form.js';
import { count } from './format.js';
import { keepFresh } from './fresh.js';
import { button, time } from './parts.js';
import { may } from './session.js';

/** It also fills the place for the switch, on a page that has one. */
export function watchMaintenance(signal) {
  keepFresh(signal, 4000, () => get('api/dispatch'), state => {
    update(document.getElementById('maintenance'), state.paused && banner(state));
    const place = document.getElementById('maintenance-switch');
    if (place) {
      update(place, may('admin') && !state.paused && button('Start maintenance', start));
    }
  });
}

function banner({ by, since, reason, activeAttempts }) {
  return h('p', { class: 'notice' },
    h('span', {}, h('strong', {}, 'Maintenance'), reason && `: ${reason}`, ' · Requests are taken, and nothing new starts. ',
      'Since ', time(since), by && `, by ${by}`, '. ', activeAttempts !== undefined && `Still running: ${count(activeAttempts, 'job')}.`),
    may('admin') && button('End maintenance', end));
}

function start() {
  ask('Start maintenance?', 'Start maintenance', async ({ reason }) => void await post('api/dispatch/pause', { reason: reason.trim() || null }),
    h('p', {}, 'Requests are still taken and running jobs go on, but nothing new starts, for any tenant.'),
    field('Reason', h('input', { name: 'reason', maxlength: 200 }), 'Every user of the console sees it.'));
}

function end() {
  ask('End maintenance?', 'End maintenance', async () => void await post('api/dispatch/resume'), h('p', {}, 'The jobs that are waiting start.'));
}

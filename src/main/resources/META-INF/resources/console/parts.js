// Small pieces that several pages show.
import { h } from './dom.js';
import { localTime, number } from './format.js';

const MAX_LINKS = 50;

export const heading = text => h('h1', { tabindex: -1 }, text);
export const card = (title, ...content) => h('section', { class: 'card', 'data-key': title }, h('h2', {}, title), content);
export const problem = (...message) => h('p', { class: 'problem', role: 'alert' }, message);
export const loading = () => h('p', { class: 'loading', 'aria-busy': 'true', 'data-key': 'loading' }, 'Loading…');
export const badge = (status, text = status) => h('span', { class: `badge ${status}` }, text);
export const button = (text, onclick) => h('button', { type: 'button', onclick, 'data-key': text }, text);
export const jobAddress = id => `#/jobs/${encodeURIComponent(id)}`;
export const jobLink = id => h('a', { href: jobAddress(id) }, id);
export const templateId = ({ tenant, name }) => (tenant === 'default' ? name : `${tenant}~${name}`);
export const templateAddress = id => `#/templates/${encodeURIComponent(id)}`;
export const templateLink = id => h('a', { href: templateAddress(id) }, id);
export const listAddress = filters => `#/?${new URLSearchParams(filters)}`;
export const progress = job => h('progress', { value: job.progress, 'aria-label': 'Progress' });
export const time = instant => h('time', { datetime: instant }, localTime(instant));

/** With commas between them. */
export function jobLinks(ids, total = ids.length) {
  const shown = ids.slice(0, MAX_LINKS);
  return [
    shown.map((id, index) => [index > 0 && ', ', jobLink(id)]),
    total > shown.length && ` and ${number(total - shown.length)} more`,
  ];
}

/** Its name and its labels, each of which leads to the jobs that have it too. */
export function chips(job) {
  const chip = (filter, text) => h('a', { class: 'chip', href: listAddress({ [filter]: text }), title: text }, text);
  return {
    name: job.name && chip('name', job.name),
    labels: Object.entries(job.labels).map(([key, value]) => chip('label', `${key}=${value}`)),
  };
}

export function folded(title, open, ...content) {
  return h('details', { class: 'card', open, 'data-key': `${title} ${open}` }, h('summary', {}, title), content);
}

/** Names and values, without those that have no value. */
export function facts(rows) {
  return h('dl', { class: 'facts' }, Object.entries(rows)
    .filter(([, value]) => value && value.length !== 0)
    .map(([name, value]) => [h('dt', { 'data-key': name }, name), h('dd', { 'data-key': name }, value)]));
}

/** On a narrow screen each row becomes a block. */
export function table(kind, columns, rows) {
  return h('table', { class: `rows ${kind}` },
    h('thead', {}, h('tr', {}, columns.map(column => h('th', { scope: 'col' }, column)))),
    h('tbody', {}, rows));
}

/** A message at the top of the window, which stays until it is closed or the user leaves the page. */
export function flash(tone, ...message) {
  const place = document.getElementById('flash');
  place.replaceChildren(h('p', { class: `notice ${tone}` }, h('span', {}, message), button('Close', () => place.replaceChildren())));
}

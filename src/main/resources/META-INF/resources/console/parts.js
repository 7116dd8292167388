// Small pieces that several pages show.
import { h } from './dom.js';

export const heading = text => h('h1', { tabindex: -1 }, text);
export const card = (title, ...content) => h('section', { class: 'card', 'data-key': title }, h('h2', {}, title), content);
export const problem = message => h('p', { class: 'problem', role: 'alert' }, message);
export const badge = status => h('span', { class: `badge ${status}` }, status);
export const jobAddress = id => `#/jobs/${encodeURIComponent(id)}`;
export const jobLink = id => h('a', { href: jobAddress(id) }, id);
export const number = value => value.toLocaleString('en');
export const percent = job => `${Math.floor(100 * job.progress)}%`;
export const progress = job => h('progress', { value: job.progress, 'aria-label': 'Progress' });

export function field(label, control, hint) {
  return h('label', { class: 'field' }, h('span', {}, label), control, hint && h('small', {}, hint));
}

export function checkbox(name, label) {
  return h('label', { class: 'check' }, h('input', { type: 'checkbox', name }), label);
}

/** The choices are pairs of a value and its text. */
export function select(name, choices) {
  return h('select', { name }, choices.map(([value, text]) => h('option', { value }, text)));
}

/** A form that stays on the page, and shows why its action failed. */
export function form(action, ...content) {
  const complaint = h('div');
  const onsubmit = async event => {
    event.preventDefault();
    complaint.replaceChildren();
    try {
      await action(Object.fromEntries(new FormData(event.target)));
    } catch (failure) {
      complaint.replaceChildren(problem(failure.message));
    }
  };
  return h('form', { onsubmit }, content.slice(0, -1), complaint, content.at(-1));
}

/** Each leads to the jobs that have it too. */
export function labels(job) {
  return Object.entries(job.labels)
    .map(([key, value]) => `${key}=${value}`)
    .map(label => h('a', { class: 'chip', href: `#/?${new URLSearchParams({ label })}`, title: label }, label));
}

/** In the browser's time zone. Swedish writes dates as ISO 8601 does. */
export function time(instant) {
  return h('time', { datetime: instant, title: instant }, new Date(instant).toLocaleString('sv'));
}

/** How long a job or an attempt took, or has run so far. */
export function elapsed({ startTime, finishTime }) {
  if (!startTime) {
    return '';
  }
  const seconds = Math.max(0, (finishTime ? Date.parse(finishTime) : Date.now()) - Date.parse(startTime)) / 1000;
  const minutes = Math.floor(seconds / 60);
  if (minutes === 0) {
    return `${seconds.toFixed(1)} s`;
  }
  return minutes < 60 ? `${minutes} min ${Math.floor(seconds % 60)} s` : `${Math.floor(minutes / 60)} h ${minutes % 60} min`;
}

export function bytes(count) {
  const unit = Math.min(4, Math.floor(Math.log2(Math.max(1, count)) / 10));
  return unit === 0 ? `${count} B` : `${(count / 1024 ** unit).toFixed(1)} ${'KMGT'[unit - 1]}B`;
}

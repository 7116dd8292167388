// The templates, by name, each with its next time and its latest runs.
import { get } from './api.js';
import { h, update } from './dom.js';
import { field } from './form.js';
import { count, timeLeft } from './format.js';
import { keepFresh } from './fresh.js';
import { badge, heading, loading, problem, table, templateId, templateLink, time } from './parts.js';
import { loadRuns, mark } from './runs.js';
import { may } from './session.js';
import { pauseButton, runButton } from './template-actions.js';

const PAGE = 25;
const RUNS = 6;

export function templatesPage(main, signal, { query }) {
  const templates = h('div');
  let listing;
  const list = () => {
    listing?.abort();
    listing = new AbortController();
    update(templates, loading());
    const load = async () => {
      const page = await get(`api/templates?${new URLSearchParams([...query, ['limit', PAGE]])}`);
      return { ...page, runs: await Promise.all(page.templates.map(template => loadRuns(template, RUNS))) };
    };
    keepFresh(AbortSignal.any([signal, listing.signal]), 5000, load,
      page => update(templates, page.templates.length > 0 ? rows(page) : nothing(query), pager(query, page.nextCursor)),
      refusal => update(templates, problem(refusal.message)));
  };
  const oninput = ({ target }) => {
    query = new URLSearchParams({ search: target.value.trim() });
    history.replaceState(history.state, '', `#/templates?${query}`);
    list();
  };
  main.append(
    h('div', { class: 'title' }, heading('Templates'), may('editor') && h('a', { class: 'button last', href: '#/new/json?example=Template' }, 'New template')),
    h('div', { class: 'filters' }, field('Search', h('input', { name: 'search', value: query.get('search'), placeholder: 'A part of a name', oninput }))),
    templates);
  list();
}

export function stateBadge({ paused, failuresInARow }) {
  return paused ? badge('KILLED', 'PAUSED') : failuresInARow > 0 && badge('FAILED', `${count(failuresInARow, 'failure')} in a row`);
}

export function scheduleText({ schedule, effectiveTimeZone }) {
  return schedule ? [h('code', {}, schedule.cron), ` in ${effectiveTimeZone}`] : 'Only on request';
}

function rows({ templates, runs }) {
  return h('div', { class: 'card flush', 'data-key': 'templates' },
    table('templates', ['Template', 'Schedule', 'Next time', 'Latest runs', ''], templates.map((template, index) =>
      h('tr', { 'data-key': templateId(template) },
        h('th', { scope: 'row' }, templateLink(templateId(template)), stateBadge(template), template.description && h('small', {}, template.description)),
        h('td', {}, scheduleText(template)),
        h('td', {}, !template.paused && template.nextTimes.slice(0, 1).map(next => [time(next), h('small', {}, timeLeft(next))])),
        h('td', {}, runs[index].map(mark)),
        h('td', {}, h('div', { class: 'buttons' }, runButton(template), pauseButton(template)))))));
}

function nothing(query) {
  return h('div', { class: 'card empty', 'data-key': 'nothing' }, query.get('search')
    ? 'No template matches.'
    : 'No templates yet. A template is a stored request, which can have parameters and a schedule.');
}

function pager(query, nextCursor) {
  const link = (text, more) =>
    h('a', { class: 'button', href: `#/templates?${new URLSearchParams({ search: query.get('search') ?? '', ...more })}`, 'data-key': text }, text);
  return h('nav', { class: 'buttons', 'aria-label': 'Pages' }, query.has('cursor') && link('First'), nextCursor && link('Next', { cursor: nextCursor }));
}

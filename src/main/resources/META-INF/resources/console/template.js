// One template: its schedule, its recent runs by step, and the times that it skipped.
import { get } from './api.js';
import { h, update } from './dom.js';
import { count, timeLeft, withLocalTimes } from './format.js';
import { keepFresh } from './fresh.js';
import { jobTable } from './job-table.js';
import { card, facts, folded, heading, listAddress, loading, problem, time } from './parts.js';
import { grid, loadRuns } from './runs.js';
import { definitionOf, templateActions, templatePath } from './template-actions.js';
import { scheduleText, stateBadge } from './templates.js';

const RUNS = 20;
const LISTED_RUNS = 5;
const SKIP_REASONS = {
  overlap: 'The previous run had not ended.',
  replaced: 'A later time was due as well.',
  outage: 'Bobbin was down, and the schedule does not catch up.',
  too_old: 'It was too long ago to catch up.',
  paused: 'The schedule was paused.',
  edited: 'The schedule was changed first.',
  id_taken: 'Another job has the run’s id.',
};

export function templatePage(main, signal, { name: id }) {
  const title = (...more) => h('div', { class: 'title' }, heading(id), more);
  const page = h('div', {}, title(), loading());
  main.append(page);
  const load = async () => {
    const template = await get(templatePath(id));
    return { template, runs: await loadRuns(template, RUNS) };
  };
  const draw = ({ template, runs }) => update(page,
    title(stateBadge(template), templateActions(template)),
    template.description && h('p', { class: 'lead', 'data-key': 'description' }, template.description),
    template.pause && paused(template.pause),
    recentRuns(template, runs),
    h('div', { class: 'columns', 'data-key': 'columns' },
      h('div', {}, card('Details', details(template)), template.skips.length > 0 && card('Skipped times', skips(template.skips))),
      h('div', {}, template.schedule && card(template.paused ? 'Next times, once it is resumed' : 'Next times', nextTimes(template.nextTimes)))),
    folded('Definition', false, h('pre', { tabindex: 0 }, JSON.stringify(definitionOf(template), null, 2))));
  keepFresh(signal, 2000, load, draw, refusal => update(page, title(), problem(refusal.message)));
}

function paused({ time: since, by, reason, automatic }) {
  return h('p', { class: 'notice', 'data-key': 'paused' },
    automatic ? 'It paused itself at ' : `Paused${by ? ` by ${by}` : ''} at `, time(since), reason ? `: ${withLocalTimes(reason)}` : '.');
}

function recentRuns({ name }, runs) {
  return h('section', { class: 'card flush', 'data-key': 'runs' },
    h('h2', {}, 'Recent runs', runs.length > 0 && h('a', { href: listAddress({ template: name }) }, 'Show all runs')),
    runs.length > 0 ? [grid(runs), jobTable(runs.slice(0, LISTED_RUNS))] : h('p', {}, 'Bobbin remembers no run of it.'));
}

function details(template) {
  const { tenant, request, params = {}, version, changedBy, changeTime } = template;
  return facts({
    'Tenant': tenant !== 'default' && tenant,
    'Runs': request.steps ? `A pipeline of ${count(request.steps.length, 'step')}` : request.type,
    'Schedule': scheduleText(template),
    'Parameters': Object.entries(params).map(([name, value]) => h('div', {}, `${name}: `, value === null ? 'required' : h('code', {}, JSON.stringify(value)))),
    'Version': [`${version}, changed${changedBy ? ` by ${changedBy}` : ''} at `, time(changeTime)],
  });
}

function nextTimes(times) {
  return times.length === 0 ? h('p', {}, 'The schedule has ended.')
    : h('ul', { class: 'times' }, times.map(next => h('li', {}, time(next), ' ', h('small', {}, timeLeft(next)))));
}

function skips(skipped) {
  return h('ul', { class: 'times scrolling' }, skipped.map(({ from, to, count: times, reason }) => h('li', {},
    h('span', {}, time(from), from !== to && [' to ', time(to), ` (${times ? count(times, 'time') : 'over 100 times'})`]), ' ',
    h('small', {}, SKIP_REASONS[reason] ?? reason))));
}

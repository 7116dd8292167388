// What a user can do to a template, each behind a question.
import { call, newId, post } from './api.js';
import { h } from './dom.js';
import { lines } from './field-kinds.js';
import { ask, field, fill, select } from './form.js';
import { count, number, timeIn } from './format.js';
import { button, jobAddress, templateId } from './parts.js';
import { may } from './session.js';

const DAY_MS = 86_400_000;
const RERUNS = [['none', 'Leave them alone'], ['failed', 'Run those that failed again'], ['all', 'Run them all again']];
const HISTORY = { none: 'has not run', running: 'is running', succeeded: 'succeeded', failed: 'failed', unknown: 'has an unknown outcome' };

export const templatePath = id => `api/templates/${encodeURIComponent(id)}`;
export const definitionOf = ({ name, description, params, schedule, request }) => ({ type: 'template', name, description, params, schedule, request });
export const runButton = template => may('submitter') && button('Run now', () => run(template));

const order = ({ name, tenant }, deed, fields) => post(`${templatePath(name)}/${deed}`, fields, tenant);

export function pauseButton(template) {
  return may('editor') && template.schedule && (template.paused ? button('Resume', () => resume(template)) : button('Pause', () => pause(template)));
}

export function templateActions(template) {
  const edit = `#/new/json?${new URLSearchParams({ template: templateId(template) })}`;
  return h('div', { class: 'buttons last' },
    runButton(template),
    may('submitter') && template.schedule && button('Back-fill', () => backfill(template)),
    pauseButton(template),
    may('editor') && [h('a', { class: 'button', href: edit }, 'Edit'), button('Delete', () => remove(template))]);
}

function pause(template) {
  ask(`Pause ${template.name}?`, 'Pause', async ({ reason }) => void await order(template, 'pause', { reason: reason.trim() || null }),
    h('p', {}, 'Its times are skipped until it is resumed. Runs that have started go on.'),
    field('Reason', h('input', { name: 'reason', maxlength: 500 })));
}

function resume(template) {
  ask(`Resume ${template.name}?`, 'Resume', async () => void await order(template, 'resume'),
    h('p', {}, 'It runs from its next time on. To run the times that it skipped, back-fill them.'));
}

function remove({ name, tenant }) {
  const action = async () => {
    await call(templatePath(name), { method: 'DELETE', tenant });
    return { address: '#/templates', news: `The template ${name} is deleted.` };
  };
  ask(`Delete ${name}?`, 'Delete', action, h('p', {}, 'Its schedule stops, and its definition is gone for good. Runs that have started go on.'))
    .querySelector('.buttons :last-child').focus();
}

function run(template) {
  const requestId = newId(template.name.slice(0, 30));
  const params = Object.entries(template.params ?? {});
  const start = async fields => {
    const given = params.map(([name, usual]) => [name, Array.isArray(usual) ? lines.read(fields[`params.${name}`]) : fields[`params.${name}`].trim()]);
    const request = { requestId, params: Object.fromEntries(given), time: fields.time.trim() || null };
    // A slip that a dry run finds is not recorded as a rejection.
    await order(template, 'run', { ...request, dryRun: true });
    return { address: jobAddress((await order(template, 'run', request)).jobId) };
  };
  const dialog = ask(`Run ${template.name} now?`, 'Run', start,
    params.map(([name, usual]) => field(name, h(Array.isArray(usual) ? 'textarea' : 'input', { name: `params.${name}`, required: usual === null, spellcheck: 'false' }),
      Array.isArray(usual) && 'One to a line.')),
    field('Nominal time', h('input', { name: 'time', placeholder: 'Now' }),
      `The time that its placeholders stand for, in ${template.effectiveTimeZone}: 2027-05-20 or 2027-05-20 02:30.`));
  fill(dialog, Object.fromEntries(params.map(([name, usual]) => [`params.${name}`, lines.write(usual ?? '')])));
}

/** The first answer is a dry run, and only the same fields sent again start anything. */
function backfill(template) {
  const requestId = newId(`backfill-${template.name}`);
  const preview = h('div', { class: 'preview', role: 'status' });
  let previewed;
  const show = (fields, answer) => {
    previewed = answer?.toRun > 0 && JSON.stringify(fields);
    preview.replaceChildren(answer ? previewOf(answer) : '');
    dialog.querySelector('.primary').textContent = previewed ? `Start ${count(answer.toRun, 'run')}` : 'Show the times';
  };
  const action = async fields => {
    if (previewed === JSON.stringify(fields)) {
      return { address: jobAddress((await order(template, 'backfill', { ...fields, maxRunning: Number(fields.maxRunning), requestId })).jobId) };
    }
    show(fields, await order(template, 'backfill', { ...fields, maxRunning: Number(fields.maxRunning), dryRun: true }));
    return { stay: true };
  };
  const yesterday = new Date(Date.now() - DAY_MS).toISOString().slice(0, 10);
  const dialog = ask(`Back-fill ${template.name}`, 'Show the times', action,
    h('p', {}, `The times here are in ${template.effectiveTimeZone}. Both ends are included, and a date stands for its whole day.`),
    h('div', { class: 'pairs' },
      field('From', h('input', { name: 'from', required: true, placeholder: yesterday })),
      field('To', h('input', { name: 'to', required: true, placeholder: `${yesterday} 14:30` })),
      field('Times that have run', select('rerun', RERUNS)),
      field('Runs at once', h('input', { name: 'maxRunning', type: 'number', min: 1, value: 1, required: true }))),
    preview);
  dialog.addEventListener('input', () => show());
}

/** Its times are in the schedule's zone, as the range is. */
function previewOf({ total, toRun, times, timeZone }) {
  return h('div', {},
    h('p', {}, h('strong', {}, `${number(toRun)} of ${count(total, 'time')} would run.`), times.length < total && ` These are the first ${number(times.length)}.`),
    h('ul', { class: 'times scrolling', tabindex: 0 }, times.map(({ time: instant, before, runs }) =>
      h('li', {}, h('time', { datetime: instant }, timeIn(timeZone, instant)), ' ', h('small', {}, `${HISTORY[before] ?? before}: ${runs ? 'would run' : 'left alone'}`)))));
}

// Cancel and rerun, each behind a question.
import { jobPath, newId, post } from './api.js';
import { h } from './dom.js';
import { checkbox, form, jobAddress } from './parts.js';

export function actions(job) {
  const button = (text, onclick) => h('button', { type: 'button', class: 'last', onclick, 'data-key': text }, text);
  if (!job.finishTime) {
    return button('Cancel job', () => cancel(job));
  }
  return job.status !== 'REJECTED' && button('Rerun', () => rerun(job));
}

function cancel(job) {
  ask(`Cancel ${job.jobId}?`, 'Cancel job', () => post(`${jobPath(job.jobId)}/cancel`),
    h('p', {}, 'It stops, and the jobs that wait for it fail.'));
}

function rerun(job) {
  const requestId = newId('rerun');
  const start = async ({ downstream, force }) => {
    const started = await post(`${jobPath(job.jobId)}/rerun`, { requestId, downstream: !!downstream, force: !!force });
    location.hash = jobAddress(started.jobId);
  };
  ask(`Rerun ${job.jobId}?`, 'Rerun', start,
    h('p', {}, 'Its request starts again as a new job.'),
    job.error && checkbox('downstream', 'Also rerun the jobs that failed because of it'),
    job.error?.code === 'OUTCOME_UNKNOWN' && checkbox('force', 'It may have run already; run it all the same'));
}

function ask(question, yes, action, ...content) {
  const answer = async fields => {
    await action(fields);
    dialog.close();
  };
  const dialog = h('dialog', { class: 'card', 'aria-label': question, onclose: () => dialog.remove() },
    form(answer, h('h2', {}, question), content, h('div', { class: 'buttons' },
      h('button', { class: 'primary' }, yes),
      h('button', { type: 'button', onclick: () => dialog.close() }, 'Back'))));
  document.querySelector('main').append(dialog);
  dialog.showModal();
}

// What a user can do to a job, each behind a question.
import { get, jobPath, post } from './api.js';
import { h } from './dom.js';
import { ask, checkbox, loadingButton } from './form.js';
import { count } from './format.js';
import { RERUN_LABELS, TYPES } from './job-types.js';
import { button, jobAddress, jobLinks } from './parts.js';
import { may } from './session.js';

export function actions(job) {
  const ended = job.finishTime && job.status !== 'REJECTED';
  // A pipeline, a step or a template's run is rerun only from its latest try.
  const isOutdated = job.nominalTime && job.redoneAs;
  const loadLatest = () => Promise.all([get(jobPath(job.jobId)), get(`${jobPath(job.jobId)}/downstream`)]);
  return may('submitter') && h('div', { class: 'buttons last' },
    !job.finishTime && !job.stopping && button('Cancel job', () => cancel(job)),
    job.stuck && may('admin') && button('Abandon', () => abandon(job)),
    ended && h('a', { class: 'button', href: `#/new?${new URLSearchParams({ from: job.jobId })}` }, 'Edit and send again'),
    ended && !isOutdated && (job.steps || TYPES.has(job.type)) && loadingButton('Rerun', loadLatest, ([latest, downstream]) => rerun(latest, downstream)));
}

function cancel({ jobId, steps, backfill }) {
  const stop = async () => {
    const job = await post(`${jobPath(jobId)}/cancel`);
    return { news: job.status !== 'KILLED' && !job.stopping ? `The cancel came too late: ${jobId} had done its work.` : undefined };
  };
  ask(`Cancel ${jobId}?`, 'Cancel job', stop, h('p', {}, steps ? 'Its steps stop' : backfill ? 'Its runs stop' : 'It stops', ', and the jobs that wait for it fail.'));
}

function abandon({ jobId }) {
  ask(`Abandon ${jobId}?`, 'Abandon', async () => void await post(`${jobPath(jobId)}/abandon`),
    h('p', {}, 'It ends at once, although its output may still appear or its application may still run. The jobs that wait for it fail.'));
}

function rerun(job, downstream) {
  const { jobId, reruns = [] } = job;
  const requestId = rerunId(job);
  const start = async fields => {
    const others = ((await get(jobPath(jobId))).reruns ?? []).filter(id => !reruns.includes(id) && !id.endsWith(requestId));
    if (others.length > 0) {
      throw Object.assign(new Error('Somebody has just rerun it, so nothing was started. See '), { more: [jobLinks(others), '.'] });
    }
    const started = await post(`${jobPath(jobId)}/rerun`, { requestId, downstream: !!fields.downstream, force: !!fields.force });
    return { address: jobAddress(started.jobId), news: started.downstream && ['Also started: ', jobLinks(started.downstream), '.'] };
  };
  const dialog = ask(`Rerun ${jobId}?`, 'Rerun', start,
    reruns.length > 0 && h('p', { class: 'notice' }, 'It has been rerun already, as ', jobLinks(reruns), '.'),
    h('p', {}, job.steps && job.error ? 'The steps that succeeded are kept, and the others run again.' : 'Its request starts again as a new job.'),
    downstream.length > 0 && checkbox('downstream', RERUN_LABELS.downstream,
      [`${count(downstream.length, 'job')} failed because of it: `, jobLinks(downstream), '.']),
    job.error?.code === 'OUTCOME_UNKNOWN' && checkbox('force', RERUN_LABELS.force, 'It may have run already. Look at its output first.'));
  dialog.querySelector('input, .primary').focus();
}

/** The same for everybody who has seen the same reruns, so that two people, or one whose answer was lost, start one job. */
function rerunId({ jobId, submitTime, reruns = [] }) {
  const hash = [...`${jobId} ${submitTime} ${reruns.length}`]
    .reduce((sum, character) => Math.imul(sum ^ character.charCodeAt(0), 16777619), 2166136261) >>> 0;
  return `${jobId.replace(/^.*~|\.r[\da-f]{8}$/g, '').slice(0, 36)}.r${hash.toString(16).padStart(8, '0')}`;
}

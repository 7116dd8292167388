// The jobs that stand for several others: a pipeline and a back-fill.
import { h } from './dom.js';
import { elapsed, number, percent } from './format.js';
import { graph } from './graph.js';
import { jobTable } from './job-table.js';
import { card, facts, jobLinks, templateLink, time } from './parts.js';
import { shownSteps } from './runs.js';

/** `jobs` are those of its steps that Bobbin still remembers. */
export function pipeline({ jobId, steps }, jobs) {
  const margins = innerWidth > 900 ? 90 : 54;
  const noteOf = step => {
    const job = jobs.find(known => known.jobId === step.jobId);
    if (step.jobId !== `${jobId}.${step.id}`) {
      return 'kept';
    }
    return job?.status === 'RUNNING' ? percent(job) : job && elapsed(job);
  };
  return [
    card('Steps', graph(shownSteps(steps).map(step => ({ ...step, note: noteOf(step) })), document.querySelector('main').clientWidth - margins)),
    jobs.length > 0 && h('div', { class: 'card flush', 'data-key': 'step jobs' }, jobTable(jobs)),
  ];
}

export function backfill({ backfill: { template, from, to, total, succeeded, failed, kept, running, failures } }) {
  return card('Back-fill', facts({
    'Template': templateLink(template),
    'Times': [`${number(total)}, from `, time(from), ' to ', time(to)],
    'Succeeded': number(succeeded),
    'Failed': failed > 0 && jobLinks(failures, failed),
    'Left alone': kept > 0 && `${number(kept)}, which had run or were running`,
    'Running': running.length > 0 && jobLinks(running),
  }));
}

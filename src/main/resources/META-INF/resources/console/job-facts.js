// A job's details and its timeline.
import { h } from './dom.js';
import { capitalized, elapsed, number } from './format.js';
import { errorText } from './job-types.js';
import { chips, facts, jobLink, templateId, templateLink, time } from './parts.js';

/** An application chooses its own tracking URL, so only a web address becomes a link. */
const WEB_ADDRESS = /^https?:\/\//;

export function details(job) {
  const children = job.applicationIds.filter(id => !job.attempts.some(attempt => attempt.applicationId === id));
  const { name, labels } = chips(job);
  return facts({
    'Type': job.type,
    'Name': !job.template && name,
    'Step of': job.pipeline && jobLink(job.pipeline),
    'Template': job.template && [templateLink(templateId({ tenant: job.tenant, name: job.template })), `, version ${job.templateVersion}`],
    'Nominal time': job.nominalTime && time(job.nominalTime),
    'Request id': job.status === 'REJECTED' && job.requestId,
    'Tenant': job.tenant !== 'default' && job.tenant,
    'Engine': { yarn: `YARN, queue ${job.queue}`, local: 'In the service', auto: 'To be chosen by the input’s size' }[job.engine],
    'In YARN': WEB_ADDRESS.test(job.trackingUrl) && application(job.status === 'FAILED' ? 'The application that failed' : 'Its application', job.trackingUrl),
    'Usage': job.usage && `${number(job.usage.vcoreSeconds)} vcore-seconds, ${number(job.usage.memoryMbSeconds)} MB-seconds`,
    'Time': elapsed(job),
    'Words': job.totalWords !== undefined && number(job.totalWords),
    'Exit code': job.exitCode?.toString(),
    'Output': job.outputPath && h('code', {}, job.outputPath),
    'Manifest': job.manifestPath && h('code', {}, job.manifestPath),
    'Rerun of': job.rerunOf && jobLink(job.rerunOf),
    'After': job.dependencies?.map(id => h('div', {}, jobLink(id))),
    'Its jobs': children.map(id => h('div', {}, application(id, siblingUrl(job.trackingUrl, id)))),
    'Labels': labels,
  });
}

export function timeline(job) {
  const step = (status, instant, what, ...more) =>
    h('li', { class: status }, h('div', {}, h('strong', {}, what), time(instant)), more);
  const by = (verb, who) => who && h('p', {}, `${verb} by ${who}`);
  const statusOf = ({ error, finishTime }) =>
    (error ? (/CANCELLED|TIMEOUT/.test(error.code) ? 'KILLED' : 'FAILED') : finishTime ? 'SUCCEEDED' : 'RUNNING');
  return h('ol', { class: 'timeline' },
    step('PENDING', job.submitTime, 'Submitted', by(job.rerunOf ? 'Rerun' : 'Sent', job.submittedBy)),
    job.attempts.map(attempt => step(statusOf(attempt), attempt.startTime, `${job.engine ? `Attempt ${attempt.attempt}` : 'Started'} · ${elapsed(attempt)}`,
      attempt.applicationId && h('p', {}, application(attempt.applicationId, attempt.trackingUrl)),
      attempt.error && h('p', {}, errorText({ type: job.type, error: attempt.error }).split('\n')[0]))),
    job.finishTime && step(job.status, job.finishTime, capitalized(job.status),
      by('Cancelled', job.cancelledBy), by('Abandoned', job.abandonedBy)));
}

function application(id, url) {
  return WEB_ADDRESS.test(url) ? h('a', { href: url, target: '_blank', rel: 'noreferrer' }, id) : id;
}

/** YARN's proxy has the page of every application, at an address that differs only in the id. */
function siblingUrl(url, id) {
  const proxy = url?.match(/^(.*\/proxy\/)application_/);
  return proxy && `${proxy[1]}${id}/`;
}

// Sends a request from a form or from the editor, and works out what its answer means to the user.
import { get, jobPath, post, send } from './api.js';
import { h } from './dom.js';
import { localTime } from './format.js';
import { TYPES } from './job-types.js';
import { jobAddress, jobLink, templateAddress, templateId } from './parts.js';

const WITH_DRY_RUN = ['template', 'run', 'backfill'];

/**
 * A request without an id is sent under `spareId`; `renewId` is called if an earlier request turns out to have taken that.
 * A template replaces only the one that was `opened` for editing. It returns what a form's action does.
 */
export async function sendRequest(json, tenant, opened, spareId, renewId) {
  const request = parsed(json);
  const type = typeof request?.type === 'string' && request.type.toLowerCase();
  const usesSpareId = type && !('requestId' in request);
  // The text is sent as it was typed, so that Bobbin sees a repeated field, and explains what is not JSON.
  let text = usesSpareId ? json.replace('{', `{"requestId": "${spareId}", `) : json;
  if (type === 'template' && !('ifVersion' in request)) {
    const isOpened = opened && request.name === opened.name && (tenant ?? opened.tenant) === opened.tenant;
    text = text.replace('{', `{"ifVersion": ${isOpened ? opened.version : 0}, `);
  }
  await check(text, type, tenant);
  if (request?.requestId && (TYPES.has(type) || type === 'pipeline')) {
    await requireFreeId(request.requestId, tenant);
  }
  const { answer, repeat } = await send('api/jobs', text, tenant).catch(failure => {
    if (failure.status === 409 && usesSpareId && failure.message.includes(spareId)) {
      renewId();
      const earlier = tenant && tenant !== 'default' ? `${tenant}~${spareId}` : spareId;
      throw Object.assign(new Error('What you sent before did arrive, as '), { more: [jobLink(earlier), '. Send again to start this one too.'] });
    }
    throw Object.assign(failure, failure.status === 409 && { field: 'requestId' });
  });
  const { jobId } = answer;
  if (type === 'template' && !request.dryRun) {
    const news = answer.changed ? `The template is now at version ${answer.version}.` : 'The template was like that already.';
    return { address: templateAddress(templateId(answer)), news };
  }
  if (!jobId || type === 'cancel') {
    return jobId ? { address: jobAddress(jobId) } : { news: h('pre', {}, JSON.stringify(answer, null, 2)) };
  }
  if (repeat && !usesSpareId) {
    throw idIsTaken(answer);
  }
  return { jobId, address: jobAddress(jobId), news: repeat ? 'Your earlier request had arrived, and this is its job.' : undefined };
}

/** A rejection is recorded and alerts people, so a slip is caught by calls that record nothing. */
async function check(text, type, tenant) {
  const { answer: { error } } = await send('api/check', text, tenant);
  if (error) {
    throw new Error(error.message);
  }
  if (WITH_DRY_RUN.includes(type)) {
    await post('api/jobs', { ...parsed(text), dryRun: true }, tenant);
  }
}

async function requireFreeId(id, tenant) {
  const job = await get(jobPath(id), tenant).catch(failure => (failure.passing ? Promise.reject(failure) : undefined));
  if (job && job.status !== 'REJECTED') {
    throw idIsTaken(job);
  }
}

function idIsTaken({ jobId, status, submitTime }) {
  return Object.assign(new Error(`Nothing was started: a request with this id was sent at ${localTime(submitTime)}, and its job `),
    { field: 'requestId', more: [jobLink(jobId), ` is ${status}. Give this one another id, or none.`] });
}

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

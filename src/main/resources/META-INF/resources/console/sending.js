// Sends a request from a form or from the editor, and works out what its answer means to the user.
import { get, send } from './api.js';
import { h } from './dom.js';
import { localTime } from './format.js';
import { jobAddress, jobLink, templateAddress, templateId, templateLink } from './parts.js';
import { templatePath } from './template-actions.js';

/**
 * A request without an id is sent under `spareId`; `renewId` is called if an earlier request turns out to have taken that.
 * It returns what a form's action does.
 */
export async function sendRequest(json, tenant, spareId, renewId) {
  const request = parsed(json);
  const usesSpareId = typeof request?.type === 'string' && !('requestId' in request);
  // The text is sent as it was typed, so that Bobbin sees a repeated field, and explains what is not JSON.
  const text = usesSpareId ? json.replace('{', `{"requestId": "${spareId}", `) : json;
  const { answer, repeat } = await send('api/jobs', text, tenant).catch(failure => {
    if (failure.status === 409 && usesSpareId && failure.message.includes(spareId)) {
      renewId();
      const earlier = tenant && tenant !== 'default' ? `${tenant}~${spareId}` : spareId;
      throw Object.assign(new Error('What you sent before did arrive, as '), { more: [jobLink(earlier), '. Send again to start this one too.'] });
    }
    throw Object.assign(failure, failure.status === 409 && { field: 'requestId' });
  });
  const { jobId } = answer;
  const type = request?.type.toLowerCase();
  if (type === 'template' && !request.dryRun) {
    const news = answer.changed ? `The template is now at version ${answer.version}.` : 'The template was like that already.';
    return { address: templateAddress(templateId(answer)), news };
  }
  if (!jobId || type === 'cancel') {
    return jobId ? { address: jobAddress(jobId) } : { news: h('pre', {}, JSON.stringify(answer, null, 2)) };
  }
  if (repeat && !usesSpareId) {
    throw Object.assign(new Error(`Nothing was started: this request was sent at ${localTime(answer.submitTime)}, and its job `),
      { field: 'requestId', more: [jobLink(jobId), ` is ${answer.status}. Give it another id, or none, to run it again.`] });
  }
  return { jobId, address: jobAddress(jobId), news: repeat ? 'Your earlier request had arrived, and this is its job.' : undefined };
}

/** Refuses to replace a template, unless it is the `template` and the `version` that were opened for editing. */
export async function guardTemplate(json, tenant, opened) {
  const { type, name, dryRun } = parsed(json) ?? {};
  if (`${type}`.toLowerCase() !== 'template' || !name || dryRun) {
    return;
  }
  const current = await get(templatePath(name), tenant).catch(failure => (failure.status === 404 ? undefined : Promise.reject(failure)));
  if (current && (templateId(current) !== opened.template || current.version !== opened.version)) {
    throw Object.assign(new Error(`Nothing was changed, since this would replace version ${current.version} of `),
      { more: [templateLink(templateId(current)), ' unseen. Edit it from its page, or choose another name.'] });
  }
}

function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

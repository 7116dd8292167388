// The page that starts a job, from a type's form or from JSON. What is typed is kept as a draft until it has been sent.
import { get, jobPath, newId, send } from './api.js';
import { h } from './dom.js';
import { editorFields, parsed, withId } from './editor.js';
import { field, fill, form, select, valuesOf } from './form.js';
import { localTime } from './format.js';
import { keepFresh } from './fresh.js';
import { TYPES } from './job-types.js';
import { button, flash, heading, jobAddress, jobLink, loading, problem } from './parts.js';
import { formFields, requestOf, valuesFor } from './request-form.js';
import { may, session } from './session.js';

const EDITOR = 'json';

const addressOf = (tab, from) => `#/new/${tab}${from ? `?${new URLSearchParams({ from })}` : ''}`;
const drafts = {
  get: address => JSON.parse(sessionStorage.getItem(`draft ${address}`)),
  set: (address, draft) => sessionStorage.setItem(`draft ${address}`, JSON.stringify(draft)),
  forget: address => sessionStorage.removeItem(`draft ${address}`),
};

/** With `from` in the query, it starts from that job's request. */
export function newJobPage(main, signal, { name, query }) {
  const from = query.get('from');
  const page = h('div', { class: 'narrow' });
  main.append(page);
  if (!may('submitter')) {
    page.append(h('div', { class: 'title' }, heading('New job')), problem('Starting a job needs the role submitter. Ask the operator for it.'));
  } else if (from) {
    page.append(loading());
    keepFresh(signal, 2000, () => get(jobPath(from)), job => {
      editAgain(page, job, name);
      return false;
    }, refusal => page.replaceChildren(h('div', { class: 'title' }, heading('Edit and send again')), problem(refusal.message)));
  } else {
    draw(page, name === EDITOR || TYPES.has(name) ? name : 'wordcount', {});
  }
}

function editAgain(page, { jobId, type, tenant, dependencies = [], request: { requestId, ...request } = {} }, asked) {
  // A rerun's request still names the jobs that failed, and `dependencies` has their reruns in the same order.
  const named = [...new Set([request.after ?? [], request.inputFrom ?? []].flat())];
  const current = id => (named.length === dependencies.length ? dependencies[named.indexOf(id)].replace(/^.*~/, '') : id);
  request.after &&= [request.after].flat().map(current);
  request.inputFrom &&= current(request.inputFrom);
  const values = asked !== EDITOR && valuesFor({ ...request, type });
  draw(page, values ? type : EDITOR, { ...values || { json: JSON.stringify(request, null, 2) }, tenant }, jobId);
}

function draw(page, tab, original, from) {
  const address = addressOf(tab, from);
  // The id stays until Bobbin has answered for it, so a request that is sent again after a lost answer starts one job.
  const draft = drafts.get(address) ?? { id: newId(tab === EDITOR ? 'job' : tab), values: original };
  const save = () => {
    drafts.set(address, Object.assign(draft, { values: valuesOf(element) }));
    element.elements.requestId?.setAttribute('placeholder', draft.id);
  };
  const start = async values => {
    const json = tab === EDITOR ? values.json : JSON.stringify(requestOf(tab, values));
    const ownId = parsed(json)?.requestId;
    save();
    const { answer: job, repeat } = await send('api/jobs', withId(json, draft.id), values.tenant).catch(failure => {
      if (failure.status === 409 && !ownId && failure.message.includes(draft.id)) {
        const earlier = values.tenant && values.tenant !== 'default' ? `${values.tenant}~${draft.id}` : draft.id;
        Object.assign(failure, { message: 'What you sent before did arrive, as ', more: [jobLink(earlier), '. Send again to start this one too.'] });
        draft.id = newId(tab === EDITOR ? 'job' : tab);
        save();
      }
      throw Object.assign(failure, failure.status === 409 && ownId && { field: 'requestId' });
    });
    if (repeat && ownId) {
      throw Object.assign(new Error(`Nothing was started: this request was sent at ${localTime(job.submitTime)}, and its job `),
        { field: 'requestId', more: [jobLink(job.jobId), ` is ${job.status}. Give it another id, or none, to run it again.`] });
    }
    drafts.forget(address);
    if (element.isConnected) {
      // Back from the job then leads to a form that holds what was sent.
      history.replaceState(history.state, '', addressOf(tab, job.jobId));
    }
    return { address: jobAddress(job.jobId), news: repeat ? 'Your earlier request had arrived, and this is its job.' : undefined };
  };
  const editAsJson = () => {
    try {
      const values = valuesOf(element);
      drafts.set(addressOf(EDITOR, from), { ...draft, values: { json: JSON.stringify(requestOf(tab, values), null, 2), tenant: values.tenant } });
      location.hash = addressOf(EDITOR, from);
    } catch (failure) {
      flash('FAILED', failure.message);
    }
  };
  const startOver = () => {
    drafts.forget(address);
    draw(page, tab, original, from);
  };
  const element = form(start, tab === EDITOR ? editorFields() : formFields(tab), tenantField(),
    h('div', { class: 'buttons' },
      h('button', { class: 'primary' }, 'Start'),
      tab !== EDITOR && button('Edit as JSON', editAsJson),
      h('span', { class: 'last' }, button('Start over', startOver))));
  element.addEventListener('input', save);
  element.elements.requestId?.setAttribute('placeholder', draft.id);
  fill(element, { tenant: session.usualTenant ?? '', ...draft.values });
  element.querySelector('.more')?.toggleAttribute('open', [...element.querySelectorAll('.more [name]')].some(isSet));
  page.replaceChildren(
    h('div', { class: 'title' }, heading(from ? 'Edit and send again' : 'New job')),
    from ? h('p', {}, 'This starts a new job from the request of ', jobLink(from), '.') : tabs(tab),
    h('div', { class: 'card' }, element));
  const first = element.querySelector('.field [name]');
  first.autofocus = true;
  first.focus();
}

function isSet(control) {
  return control.type === 'checkbox' ? control.checked : control.options ? control.selectedIndex > 0 : control.value !== '';
}

function tabs(current) {
  return h('nav', { class: 'tabs', 'aria-label': 'Type' }, [...TYPES, [EDITOR, { title: 'JSON' }]]
    .map(([tab, { title }]) => h('a', { href: addressOf(tab), 'aria-current': tab === current && 'page' }, title)));
}

function tenantField() {
  const { tenants, usualTenant } = session;
  const choices = [...usualTenant ? [] : [['', 'Choose one']], ...tenants.map(tenant => [tenant, tenant])];
  return (tenants.length > 1 || !usualTenant) && field('Tenant', Object.assign(select('tenant', choices), { required: true }));
}

// The page that starts a job, from a type's form or from JSON. What is typed is kept as a draft until it has been sent.
import { get, jobPath, newId } from './api.js';
import { h } from './dom.js';
import { editorFields, EXAMPLES } from './editor.js';
import { field, fill, form, select, valuesOf } from './form.js';
import { keepFresh } from './fresh.js';
import { TYPES } from './job-types.js';
import { button, flash, heading, jobLink, loading, problem, templateId, templateLink, time } from './parts.js';
import { formFields, requestOf, valuesFor } from './request-form.js';
import { sendRequest } from './sending.js';
import { may, session } from './session.js';
import { definitionOf, templatePath } from './template-actions.js';
import { dropZone } from './uploads.js';

const EDITOR = 'json';

const addressOf = (tab, source = {}) => `#/new/${tab}?${new URLSearchParams(source)}`.replace(/\?$/, '');
const asJson = request => ({ json: JSON.stringify(request, null, 2) });
const drafts = {
  get: address => JSON.parse(sessionStorage.getItem(`draft ${address}`)),
  set: (address, draft) => sessionStorage.setItem(`draft ${address}`, JSON.stringify(draft)),
  forget: address => sessionStorage.removeItem(`draft ${address}`),
};

/** The query can name what it starts from: a job in `from`, a `template`, or an `example`. */
export function newJobPage(main, signal, { name, query }) {
  const { from, template, example } = Object.fromEntries(query);
  const page = h('div', { class: 'narrow' });
  const show = (...what) => draw(page, signal, ...what);
  const refuse = message => page.replaceChildren(h('div', { class: 'title' }, heading('New job')), problem(message));
  const startFrom = (path, edit) => {
    page.append(loading());
    keepFresh(signal, 2000, () => get(path), loaded => {
      edit(show, loaded, name);
      return false;
    }, refusal => refuse(refusal.message));
  };
  main.append(page);
  if (!may('submitter')) {
    refuse('Starting a job needs the role submitter. Ask the operator for it.');
  } else if (from) {
    startFrom(jobPath(from), editAgain);
  } else if (template) {
    startFrom(templatePath(template), editTemplate);
  } else if (Object.hasOwn(EXAMPLES, example)) {
    show(EDITOR, asJson(EXAMPLES[example]), { example }, [`New ${example.toLowerCase()}`]);
  } else {
    const tab = name === EDITOR || TYPES.has(name) ? name : 'wordcount';
    show(tab, {}, {}, ['New job', tabs(tab)]);
  }
}

function editTemplate(show, template) {
  const source = { template: templateId(template) };
  show(EDITOR, { ...asJson(definitionOf(template)), tenant: template.tenant }, source,
    ['Edit a template', h('p', {}, `This replaces version ${template.version} of `, templateLink(source.template), '.')], template);
}

function changedSince(draft, { version, changedBy, changeTime }) {
  return draft.changeTime !== changeTime && h('p', { class: 'notice' },
    `The template has changed since you began this draft: version ${version} was applied${changedBy ? ` by ${changedBy}` : ''} at `, time(changeTime),
    '. Your draft is kept, and sending it undoes that change. “Start over” loads the new version.');
}

function editAgain(show, { jobId, type, tenant, dependencies = [], request: { requestId, ...request } = {} }, asked) {
  // A rerun's request still names the jobs that failed, and `dependencies` has their reruns in the same order.
  const named = [...new Set([request.after ?? [], request.inputFrom ?? []].flat())];
  const current = id => (named.length === dependencies.length ? dependencies[named.indexOf(id)].replace(/^.*~/, '') : id);
  request.after &&= [request.after].flat().map(current);
  request.inputFrom &&= current(request.inputFrom);
  const values = asked !== EDITOR && valuesFor({ ...request, type });
  show(values ? type : EDITOR, { ...values || asJson(request), tenant }, { from: jobId },
    ['Edit and send again', h('p', {}, 'This starts a new job from the request of ', jobLink(jobId), '.')]);
}

/** `opened` is the template that is being edited, if one is. */
function draw(page, signal, tab, original, source, [title, lead], opened) {
  const address = addressOf(tab, source);
  const freshId = () => newId(tab === EDITOR ? 'job' : tab);
  // The id stays until Bobbin has answered for it, so a request that is sent again after a lost answer starts one job.
  const draft = drafts.get(address) ?? { id: freshId(), values: original, changeTime: opened?.changeTime };
  const save = () => {
    drafts.set(address, Object.assign(draft, { values: valuesOf(element) }));
    element.elements.requestId?.setAttribute('placeholder', draft.id);
  };
  const start = async values => {
    const json = tab === EDITOR ? values.json : JSON.stringify(requestOf(tab, values));
    save();
    const outcome = await sendRequest(json, values.tenant, opened, draft.id, () => {
      draft.id = freshId();
      save();
    });
    if (outcome.address) {
      drafts.forget(address);
    }
    if (outcome.jobId && element.isConnected) {
      // Back from the job then leads to a form that holds what was sent.
      history.replaceState(history.state, '', addressOf(tab, { from: outcome.jobId }));
    }
    return outcome;
  };
  const editAsJson = () => {
    try {
      const values = valuesOf(element);
      drafts.set(addressOf(EDITOR, source), { ...draft, values: { ...asJson(requestOf(tab, values)), tenant: values.tenant } });
      location.hash = addressOf(EDITOR, source);
    } catch (failure) {
      flash('FAILED', failure.message);
    }
  };
  const startOver = () => {
    drafts.forget(address);
    draw(page, signal, tab, original, source, [title, lead], opened);
  };
  const element = form(start, tenantField(), tab === 'wordcount' && dropZone(document.body, signal), tab === EDITOR ? editorFields() : formFields(tab),
    h('div', { class: 'buttons' },
      h('button', { class: 'primary' }, tab === EDITOR ? 'Send' : 'Start'),
      tab !== EDITOR && button('Edit as JSON', editAsJson),
      h('span', { class: 'last' }, button('Start over', startOver))));
  element.addEventListener('input', save);
  element.elements.requestId?.setAttribute('placeholder', draft.id);
  fill(element, { tenant: session.usualTenant ?? '', ...draft.values });
  element.querySelector('.more')?.toggleAttribute('open', [...element.querySelectorAll('.more [name]')].some(isSet));
  page.replaceChildren(h('div', { class: 'title' }, heading(title)), lead ?? '', opened && changedSince(draft, opened) || '', h('div', { class: 'card' }, element));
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

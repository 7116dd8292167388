// A type's form, and the way between its values and a request.
import { h } from './dom.js';
import { flag } from './field-kinds.js';
import { checkbox, field } from './form.js';
import { fieldsOf, TYPES } from './job-types.js';

export function formFields(type) {
  const { main, usual, rest } = TYPES.get(type);
  return [
    main.map(control),
    h('div', { class: 'pairs' }, usual.map(control)),
    h('details', { class: 'more' }, h('summary', {}, 'More options'), h('div', { class: 'pairs' }, rest.map(control))),
  ];
}

function control({ label, kind, hint, ...attributes }) {
  return kind === flag ? checkbox(attributes.name, label, hint) : field(label, kind.control(attributes), hint);
}

export function requestOf(type, values) {
  const read = ({ name, kind }) => {
    try {
      return [name, kind.read(values[name])];
    } catch (failure) {
      throw Object.assign(failure, { field: name });
    }
  };
  return { type, ...Object.fromEntries(fieldsOf(type).filter(({ name }) => values[name]?.trim()).map(read)) };
}

/** The form's values for a request, or nothing if the form cannot hold all of it exactly. */
export function valuesFor({ type, ...request }) {
  const values = {};
  const spelled = value => JSON.stringify([value].flat());
  for (const [name, value] of Object.entries(request).filter(([, given]) => ![null, false].includes(given))) {
    const kind = fieldsOf(type).find(known => known.name === name)?.kind;
    try {
      values[name] = kind.write(value);
      if (spelled(kind.read(values[name])) !== spelled(value)) {
        return undefined;
      }
    } catch {
      return undefined;
    }
  }
  return TYPES.has(type) ? values : undefined;
}

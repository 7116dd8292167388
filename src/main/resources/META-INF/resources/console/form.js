// Forms and questions: their busy state, their refusals, and where they lead.
import { h } from './dom.js';
import { count, withLocalTimes } from './format.js';
import { refresh } from './fresh.js';
import { button, flash, problem } from './parts.js';

/** How a message names a field: in quotes, in camel case, or as its first word. */
const FIELD_NAMES = /'(\w+)'|(?<=^|[\s(])[a-z]+[A-Z]\w*(?![\w/=-]|\.\w)|^[a-z]+(?= )/g;

export function field(label, control, hint) {
  return h('div', { class: 'field' }, h('label', {}, h('span', {}, label), control), hint && h('small', {}, hint));
}

export function checkbox(name, label, hint) {
  return h('div', { class: 'field check' },
    h('label', {}, h('input', { type: 'checkbox', name }), h('span', {}, label)), hint && h('small', {}, hint));
}

/** The choices are pairs of a value and its text. */
export function select(name, choices) {
  return h('select', { name }, choices.map(([value, text]) => h('option', { value }, text)));
}

export const valuesOf = element => Object.fromEntries(new FormData(element));

export function fill(element, values) {
  for (const control of element.querySelectorAll('[name]')) {
    if (control.type === 'checkbox') {
      control.checked = !!values[control.name];
    } else if (control.name in values) {
      control.value = values[control.name];
    }
  }
}

/** A message in which each API field has the name that the user sees. */
export function inOwnWords(message, labelOf) {
  return withLocalTimes(message).replace(FIELD_NAMES, (written, quoted) => {
    const label = labelOf(quoted ?? written);
    return label ? `“${label}”` : written;
  });
}

/**
 * A form that stays on the page, and shows why its action failed. The action may return `{ address, news }`: where to go,
 * and what to say there. A user who has left in the meantime is only told.
 */
export function form(action, ...content) {
  const complaint = h('div');
  const element = h('form', {}, content.slice(0, -1), complaint, content.at(-1));
  element.onsubmit = async event => {
    event.preventDefault();
    if (element.ariaBusy) {
      return;
    }
    element.ariaBusy = 'true';
    element.querySelectorAll('[data-refusal]').forEach(old => old.remove());
    element.querySelectorAll('[aria-invalid]').forEach(control => control.removeAttribute('aria-invalid'));
    try {
      follow(element, await action(valuesOf(element)) ?? {});
    } catch (failure) {
      complain(element, complaint, failure);
    }
    element.ariaBusy = null;
    refresh();
  };
  return element;
}

function follow(element, { address, news, stay }) {
  const waited = element.isConnected;
  if (!stay) {
    element.closest('dialog')?.close();
  }
  if (waited && address && address !== location.hash) {
    addEventListener('hashchange', () => news && flash('SUCCEEDED', news), { once: true });
    location.hash = address;
  } else if (news || address) {
    flash('SUCCEEDED', news ?? 'Bobbin has taken your request.', !waited && address && [' ', h('a', { href: address }, 'Open it')]);
  }
}

function complain(element, complaint, failure) {
  const controls = [...element.querySelectorAll('.field [name]')];
  const labelOf = name => controls.find(control => control.name === name)?.labels[0].querySelector('span').textContent;
  const wait = failure.retrySeconds ? ` in ${count(failure.retrySeconds, 'second')}` : '';
  const message = [
    inOwnWords(failure.message, labelOf), failure.more,
    failure.passing && ` Try again${wait}: even if it did arrive, nothing is done twice.`,
  ];
  if (!element.isConnected) {
    return failure.status !== 401 && flash('FAILED', 'A request that you sent failed. ', message);
  }
  const refusal = problem(message);
  refusal.dataset.refusal = '';
  const culprit = failure.passing ? undefined : culpritOf(failure, controls);
  (culprit?.closest('.field') ?? complaint).append(refusal);
  if (culprit) {
    culprit.ariaInvalid = 'true';
    culprit.closest('details')?.setAttribute('open', '');
    culprit.focus();
  }
  refusal.scrollIntoView({ block: 'nearest' });
}

/** The control that a refusal names, or else the one whose value it quotes. Bobbin quotes a path in full. */
function culpritOf({ field, message }, controls) {
  const quoted = [...message.matchAll(/'([^']+)'/g)].map(match => match[1]);
  const names = [field, ...[...message.matchAll(FIELD_NAMES)].map(([written, name]) => name ?? written)];
  const entries = control => (control.type === 'checkbox' ? [] : control.value.split(/[\n=]/))
    .map(entry => entry.trim().replace(/\/$/, '')).filter(Boolean);
  const holding = matches => controls.find(control => entries(control).some(entry => quoted.some(text => matches(text, entry))));
  return names.map(name => controls.find(control => [name, `params.${name}`].includes(control.name))).find(Boolean)
    ?? holding((text, entry) => text === entry || text.replace(/^\w+:(\/\/[^/]*)?/, '') === entry)
    ?? holding((text, entry) => text.endsWith(`/${entry}`));
}

/** A form in a dialog, which it returns. */
export function ask(question, yes, action, ...content) {
  const dialog = h('dialog', { class: 'card', 'aria-label': question, onclose: () => dialog.remove() },
    form(action, h('h2', {}, question), content, h('div', { class: 'buttons' },
      h('button', { class: 'primary' }, yes),
      button('Back', () => dialog.close()))));
  document.querySelector('main').append(dialog);
  dialog.showModal();
  return dialog;
}

/** A button that has to load something, and is busy until it has. `proceed` runs only if the button is still there. */
export function loadingButton(text, load, proceed) {
  return button(text, async ({ currentTarget: pressed }) => {
    if (pressed.ariaBusy) {
      return;
    }
    pressed.ariaBusy = 'true';
    try {
      const loaded = await load();
      if (pressed.isConnected) {
        proceed(loaded);
      }
    } catch (failure) {
      if (failure.name !== 'AbortError') {
        flash('FAILED', withLocalTimes(failure.message));
      }
    }
    pressed.ariaBusy = null;
  });
}

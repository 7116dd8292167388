// Asks for a token, which is kept until the tab is closed.
import { token } from './api.js';
import { h } from './dom.js';
import { field, form, heading, problem } from './parts.js';

export function signInPage(main, refused, proceed) {
  const signIn = fields => {
    token.set(fields.token.trim());
    proceed();
  };
  const input = h('input', {
    id: 'token', name: 'token', type: 'password', required: true, autofocus: true, autocomplete: 'off',
    pattern: '[ -~]+', title: 'A token is ASCII.',
  });
  main.append(h('div', { class: 'narrow' }, h('div', { class: 'title' }, heading('Sign in')), h('div', { class: 'card' },
    form(signIn,
      refused && problem('Bobbin refused that token. Check it, or get a new one.'),
      field('Token', input, 'From whoever runs Bobbin. It is kept until this tab is closed.'),
      h('div', { class: 'buttons' }, h('button', { class: 'primary' }, 'Sign in'))))));
}

// Who the user is, and signing in and out.
import { post, token } from './api.js';
import { h } from './dom.js';
import { field, form } from './form.js';
import { heading, problem } from './parts.js';

const ROLES = ['reader', 'submitter', 'editor', 'admin'];
const LAST_RELOAD = 'bobbin-reloaded';
const RETURN_TO = 'bobbin-return-to';

/** The answer to GET /api/session. */
export let session;

export const may = role => ROLES.indexOf(session?.role) >= ROLES.indexOf(role);

/** Null is somebody whom Bobbin knows and has given no role; undefined is nobody. */
export function setSession(described) {
  session = described;
  document.getElementById('maintenance').replaceChildren();
  document.getElementById('new').hidden = !may('submitter');
  document.getElementById('account').hidden = described !== null && !described?.name;
  document.getElementById('user').textContent = described?.name ? `${described.name} · ${described.role}` : '';
}

/** Asks for a token, which is kept until the tab is closed. */
export function signInPage(main, refused, proceed) {
  const signIn = fields => {
    token.set(fields.token.trim());
    proceed();
  };
  const input = h('input', {
    id: 'token', name: 'token', type: 'password', required: true, autofocus: true, autocomplete: 'off',
    pattern: '[ -~]+', title: 'A token is ASCII.',
  });
  main.append(notice('Sign in', form(signIn,
    refused && problem('Bobbin refused that token. Check it, or get a new one.'),
    field('Token', input, 'From whoever runs Bobbin. It is kept until this tab is closed.'),
    h('div', { class: 'buttons' }, h('button', { class: 'primary' }, 'Sign in')))));
}

export function signedOutPage(main) {
  main.append(notice('Signed out', h('p', {}, 'This browser has no session with Bobbin.'),
    h('button', { class: 'primary', autofocus: true, onclick: visitProvider }, 'Sign in')));
}

function notice(title, ...content) {
  return h('div', { class: 'narrow signed-out' }, h('div', { class: 'title' }, heading(title)), h('div', { class: 'card' }, content));
}

/** Sends the browser to log in again, unless it has only just come back from doing so. */
export function renewSession() {
  if (Date.now() - sessionStorage.getItem(LAST_RELOAD) > 10_000) {
    visitProvider();
  }
}

function visitProvider() {
  sessionStorage.setItem(LAST_RELOAD, Date.now());
  // A provider's login form drops the fragment.
  sessionStorage.setItem(RETURN_TO, location.hash);
  location.reload();
}

export function returnFromProvider() {
  const fragment = sessionStorage.getItem(RETURN_TO);
  sessionStorage.removeItem(RETURN_TO);
  if (fragment) {
    history.replaceState(null, '', fragment);
  }
}

/** Forgets the token or ends the OIDC session, and forgets the drafts. Says whether it was a token. */
export async function signOut() {
  const hadToken = token.get() !== null;
  const { providerUrl } = hadToken ? {} : await post('api/session/end');
  sessionStorage.clear();
  setSession(undefined);
  if (providerUrl) {
    location.assign(providerUrl);
  }
  return hadToken;
}

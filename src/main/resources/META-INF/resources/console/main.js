// Chooses the page from the address's fragment, and has the keys that work on every page.
import { get, token } from './api.js';
import { h } from './dom.js';
import { keepFresh } from './fresh.js';
import { jobPage } from './job.js';
import { listPage } from './list.js';
import { watchMaintenance } from './maintenance.js';
import { newJobPage } from './new-job.js';
import { overviewPage } from './overview.js';
import { flash, heading, jobAddress, loading, problem } from './parts.js';
import { changePlace } from './place.js';
import { may, renewSession, returnFromProvider, session, setSession, signedOutPage, signInPage, signOut } from './session.js';
import { templatePage } from './template.js';
import { templatesPage } from './templates.js';

/** By the first part of the address, with a slash if a name follows: the title, the entry in the menu, and the page. */
const PAGES = new Map([
  ['', ['Jobs', '#/', listPage]],
  ['overview', ['Overview', '#/overview', overviewPage]],
  ['jobs/', [null, '#/', jobPage]],
  ['templates', ['Templates', '#/templates', templatesPage]],
  ['templates/', [null, '#/templates', templatePage]],
  ['new', ['New job', '#/new', newJobPage]],
  ['new/', ['New job', '#/new', newJobPage]],
]);

const main = document.querySelector('main');
const finder = document.getElementById('finder');
let leaving = new AbortController();

function show(title, page) {
  leaving.abort();
  leaving = new AbortController();
  document.title = `${title} · Bobbin`;
  main.replaceChildren();
  page(main, leaving.signal);
  scrollTo(0, 0);
  (main.querySelector('[autofocus]') ?? main.querySelector('h1'))?.focus({ preventScroll: true });
}

function route() {
  if (!session) {
    return start();
  }
  const [, section, rest, search] = location.hash.match(/^#?\/?([^/?]*)\/?([^?]*)\??(.*)/);
  const name = new URLSearchParams(`name=${rest}`).get('name'); // Unlike decodeURIComponent, it never throws.
  const [title, menu, page] = PAGES.get(name ? `${section}/` : section) ?? PAGES.get('');
  for (const link of document.querySelectorAll('header a:not(.brand)')) {
    link.ariaCurrent = link.getAttribute('href') === menu ? 'page' : null;
  }
  changePlace();
  document.getElementById('flash').replaceChildren();
  show(title ?? name, (main, signal) => {
    page(main, signal, { name, query: new URLSearchParams(search) });
    watchMaintenance(signal);
  });
}

/** No page is shown until Bobbin has said who the user is. */
function start() {
  show('Loading', (main, signal) => {
    main.append(loading());
    keepFresh(signal, 2000, () => get('api/session'), described => {
      setSession(described);
      route();
    }, refusal => {
      setSession(null);
      show('No access', main => main.append(heading('No access'), problem(refusal.message)));
    });
  });
}

function step(by) {
  const rows = [...main.querySelectorAll('.rows tbody tr')];
  const next = Math.max(0, rows.indexOf(document.activeElement.closest('tr')) + by);
  rows[next]?.querySelector('a')?.focus();
}

const KEYS = new Map([
  ['/', () => finder.elements.id.focus()],
  ['j', () => step(1)],
  ['k', () => step(-1)],
  ['n', () => may('submitter') && (location.hash = '#/new')],
]);

addEventListener('keydown', event => {
  const typing = event.target.closest('input, textarea, select, dialog');
  if (KEYS.has(event.key) && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
});
addEventListener('hashchange', route);
addEventListener('unauthenticated', ({ detail: { byProvider } }) => {
  if (main.querySelector('.signed-out')) {
    return;
  }
  const refused = token.get() !== null;
  token.forget();
  setSession(undefined);
  if (byProvider) {
    show('Signed out', signedOutPage);
    renewSession();
  } else {
    show('Sign in', main => signInPage(main, refused, start));
  }
});
finder.onsubmit = event => {
  event.preventDefault();
  location.hash = jobAddress(finder.elements.id.value.trim());
  finder.reset();
};
document.getElementById('sign-out').onclick = () => {
  // A page that went on loading would find the session ended, and renew it.
  show('Signing out', main => main.append(h('div', { class: 'signed-out' }, loading())));
  signOut().then(hadToken => (hadToken ? start() : show('Signed out', signedOutPage)), failure => {
    route();
    flash('FAILED', `You are still signed in. ${failure.message}`);
  });
};
document.getElementById('zone').textContent = `Times are in ${Intl.DateTimeFormat().resolvedOptions().timeZone}.`;
returnFromProvider();
start();

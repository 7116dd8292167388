// Chooses the page from the address's fragment, and has the keys that work on every page.
import { token } from './api.js';
import { jobPage } from './job.js';
import { listPage } from './list.js';
import { signInPage } from './sign-in.js';
import { wordCountPage } from './word-count.js';

const main = document.querySelector('main');
const signOut = document.getElementById('sign-out');
let leaving = new AbortController();

function show(title, page) {
  leaving.abort();
  leaving = new AbortController();
  document.title = `${title} · Bobbin`;
  document.getElementById('outage').hidden = true;
  signOut.hidden = !token.get();
  main.replaceChildren();
  page(main, leaving.signal);
  scrollTo(0, 0);
  (main.querySelector('[autofocus]') ?? main.querySelector('h1')).focus();
}

function route() {
  const [, path, query] = location.hash.match(/^#?([^?]*)\??(.*)/);
  if (path.startsWith('/jobs/')) {
    const id = new URLSearchParams(`id=${path.slice('/jobs/'.length)}`).get('id'); // Unlike decodeURIComponent, it never throws.
    show(id, (main, signal) => jobPage(main, signal, id));
  } else if (path === '/new') {
    show('New word count', wordCountPage);
  } else {
    show('Jobs', (main, signal) => listPage(main, signal, new URLSearchParams(query)));
  }
}

function step(by) {
  const links = [...main.querySelectorAll('tbody th a')];
  links[Math.max(0, links.indexOf(document.activeElement) + by)]?.focus();
}

const KEYS = new Map([
  ['/', () => main.querySelector('[type=search]')?.focus()],
  ['j', () => step(1)],
  ['k', () => step(-1)],
  ['n', () => (location.hash = '#/new')],
]);

addEventListener('keydown', event => {
  const typing = event.target.closest('input, textarea, select, dialog');
  if (KEYS.has(event.key) && !typing && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    KEYS.get(event.key)();
  }
});
addEventListener('hashchange', route);
addEventListener('unauthenticated', () => {
  const refused = token.get() !== null;
  token.forget();
  if (!document.getElementById('token')) {
    show('Sign in', main => signInPage(main, refused, route));
  }
});
signOut.onclick = () => {
  token.forget();
  route();
};
route();

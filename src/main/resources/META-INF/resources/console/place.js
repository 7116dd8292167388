// Back and Forward return to the row that had the focus, and to where the page was scrolled.

const places = new Map();
let entry;
let wanted;

history.scrollRestoration = 'manual';

/** To be called as the address changes, while the old page is still there. */
export function changePlace() {
  places.set(entry, { top: scrollY, link: document.activeElement.closest('main a')?.getAttribute('href') });
  entry = history.state ?? `${Date.now()} ${Math.random()}`;
  history.replaceState(entry, '');
  wanted = places.get(entry);
}

addEventListener('drawn', () => {
  if (wanted && !document.querySelector('main .loading')) {
    const link = [...document.querySelectorAll('main a')].find(candidate => candidate.getAttribute('href') === wanted.link);
    scrollTo(0, wanted.top);
    link?.focus();
    wanted = undefined;
  }
});

// Keeps what a page shows in step with the service.

const SLOW_MS = 5000;
/** Why each part of the page may be out of date. */
const delays = new Map();

/** Makes every part load again now. */
export const refresh = () => dispatchEvent(new Event('refresh'));

/**
 * Loads and draws until the signal aborts. An outage leaves the page as it is, under a notice, and a refusal goes to `refused`.
 * That and `draw` may return false to stop, or the length of the next pause.
 */
export async function keepFresh(signal, pauseMs, load, draw, refused = () => {}) {
  const part = {};
  signal.addEventListener('abort', () => delayed(part));
  for (let next, first = true; next !== false && !signal.aborted; first = false) {
    next = undefined;
    if (first || !document.hidden) {
      const slow = setTimeout(() => signal.aborted || delayed(part, 'Bobbin is slow to answer.'), SLOW_MS);
      const { value, problem } = await load().then(value => ({ value }), problem => ({ problem }));
      clearTimeout(slow);
      if (signal.aborted) {
        return;
      }
      delayed(part, problem?.passing && problem.message);
      if (problem?.passing) {
        next = Math.max(Math.min(pauseMs, 2000), 1000 * (problem.retrySeconds ?? 0));
      } else if (problem) {
        next = refused(problem);
      } else {
        next = draw(value);
      }
      dispatchEvent(new Event('drawn'));
    }
    await pause(next ?? pauseMs);
  }
}

function delayed(part, reason) {
  if (reason) {
    delays.set(part, reason);
  } else {
    delays.delete(part);
  }
  const outage = document.getElementById('outage');
  outage.hidden = delays.size === 0;
  outage.textContent = outage.hidden ? '' : `${[...delays.values()][0]} This page may be out of date, and keeps trying.`;
}

function pause(ms) {
  const over = new AbortController();
  return new Promise(resolve => {
    setTimeout(resolve, ms);
    addEventListener('refresh', resolve, { signal: over.signal });
  }).then(() => over.abort());
}

document.addEventListener('visibilitychange', refresh);

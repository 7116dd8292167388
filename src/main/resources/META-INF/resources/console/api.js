// The REST interface, and keeping a page in step with it.

const TOKEN = 'bobbin-token';
const LAST_RELOAD = 'bobbin-reloaded';
/** What Quarkus answers a script with when an OIDC session has ended. */
const SESSION_ENDED = 499;
const ANSWER_TIMEOUT_MS = 45_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: value => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

export const jobPath = id => `api/jobs/${encodeURIComponent(id)}`;
export const get = async path => (await call(path)).json();
export const getText = async path => (await call(path)).text();
export const post = async (path, body = {}, tenant = '') => (await call(path, JSON.stringify(body), tenant)).json();

/** With an id of its own, a request that is sent twice starts one job. */
export function newId(stem) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))];
  return `${stem}-${bytes.map(byte => byte.toString(16).padStart(2, '0')).join('')}`;
}

/**
 * Loads and draws until the signal aborts or `draw` returns false. An outage leaves the page as it is, under a notice;
 * a refusal goes to `refused`.
 */
export async function keepFresh(signal, pauseMs, load, draw, refused) {
  const outage = document.getElementById('outage');
  for (let again = true, first = true; again && !signal.aborted; first = false) {
    if (first || !document.hidden) {
      const { value, problem } = await load().then(value => ({ value }), problem => ({ problem }));
      if (signal.aborted) {
        return;
      }
      outage.hidden = !problem || problem.status < 500;
      if (!problem) {
        again = draw(value) !== false;
      } else if (outage.hidden) {
        refused(problem);
      } else {
        outage.textContent = `${problem.message} This page may be out of date, and keeps trying.`;
      }
    }
    await new Promise(resolve => setTimeout(resolve, pauseMs));
  }
}

async function call(path, body, tenant) {
  const headers = { 'X-Requested-With': 'JavaScript' };
  if (token.get()) {
    headers.Authorization = `Bearer ${token.get()}`;
  }
  if (tenant) {
    headers['Bobbin-Tenant'] = encodeURIComponent(tenant);
  }
  if (body) {
    headers['Content-Type'] = 'application/json';
  }
  const response = await fetch(path, {
    method: body ? 'POST' : 'GET',
    headers,
    body,
    cache: 'no-store',
    credentials: 'same-origin',
    signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS),
  }).catch(() => Promise.reject(new Error('Bobbin is not answering.')));
  if (response.ok) {
    return response;
  }
  if (response.status === SESSION_ENDED && Date.now() - sessionStorage.getItem(LAST_RELOAD) > 10_000) {
    sessionStorage.setItem(LAST_RELOAD, Date.now());
    location.reload();
  } else if (response.status === 401 || response.status === SESSION_ENDED) {
    dispatchEvent(new Event('unauthenticated'));
  }
  const problem = await response.json().catch(() => ({}));
  const message = problem.detail ?? `Bobbin answered with HTTP status ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

// The REST interface.

const TOKEN = 'bobbin-token';
/** What Quarkus answers a script with when an OIDC session has ended. */
const SESSION_ENDED = 499;
const ANSWER_TIMEOUT_MS = 45_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN),
  set: value => sessionStorage.setItem(TOKEN, value),
  forget: () => sessionStorage.removeItem(TOKEN),
};

export const jobPath = id => `api/jobs/${encodeURIComponent(id)}`;
export const get = async (path, tenant) => (await call(path, { tenant })).json();
export const getText = async path => (await call(path)).text();
export const post = async (path, body = {}, tenant) => (await send(path, JSON.stringify(body), tenant)).answer;

/** Posts JSON text as it is. `repeat` says that Bobbin had this request already, and has started nothing. */
export async function send(path, json, tenant) {
  const response = await call(path, { method: 'POST', body: json, tenant, headers: { 'Content-Type': 'application/json' } });
  return { answer: await response.json(), repeat: response.status === 200 };
}

/** With an id of its own, a request that is sent twice starts one job. */
export function newId(stem) {
  const bytes = [...crypto.getRandomValues(new Uint8Array(6))];
  return `${stem}-${bytes.map(byte => byte.toString(16).padStart(2, '0')).join('')}`;
}

/** Throws an error that has the answer's `status`, and `passing` if the same call may succeed later. */
export async function call(path, { tenant, headers, signal = AbortSignal.timeout(ANSWER_TIMEOUT_MS), ...options } = {}) {
  const response = await fetch(path, {
    ...options,
    headers: {
      ...headers,
      'X-Requested-With': 'JavaScript',
      ...token.get() && { Authorization: `Bearer ${token.get()}` },
      ...tenant && { 'Bobbin-Tenant': encodeURIComponent(tenant) },
    },
    cache: 'no-store',
    signal,
  }).catch(() => Promise.reject(Object.assign(new Error('Bobbin is not answering.'), { passing: true })));
  const { ok, status } = response;
  if (ok) {
    return response;
  }
  if (status === 401 || status === SESSION_ENDED) {
    dispatchEvent(new CustomEvent('unauthenticated', { detail: { byProvider: status === SESSION_ENDED } }));
  }
  const problem = await response.json().catch(() => ({}));
  throw Object.assign(new Error(problem.detail ?? `Bobbin answered with HTTP status ${status}.`), {
    status,
    passing: status === 408 || status === 429 || status >= 500,
    retrySeconds: Number(response.headers.get('Retry-After')) || 0,
  });
}

// Any request as JSON, which Bobbin checks while it is typed.
import { send } from './api.js';
import { h } from './dom.js';
import { field } from './form.js';
import { withLocalTimes } from './format.js';

const TYPING_PAUSE_MS = 300;

const EXAMPLES = {
  'Word count': { type: 'wordcount', inputPaths: ['/logs/*.log'], outputPath: '/results' },
};

export function editorFields() {
  const verdict = h('p', { class: 'verdict', role: 'status' });
  const text = h('textarea', { name: 'json', class: 'code', rows: 18, required: true, spellcheck: 'false' });
  let pause;
  let latest;
  const say = (tone, message) => {
    verdict.className = `verdict ${tone}`;
    verdict.textContent = message;
  };
  const check = async () => {
    const asked = latest;
    const [tone, message] = await send('api/check', text.value, text.form.elements.tenant?.value).then(
      ({ answer: { error } }) => (error ? ['FAILED', withLocalTimes(error.message)] : ['SUCCEEDED', 'Bobbin finds no fault in this request.']),
      failure => ['KILLED', `It could not be checked. ${failure.message}`]);
    if (asked === latest) {
      say(tone, message);
    }
  };
  const changed = () => {
    latest = {};
    clearTimeout(pause);
    say('PENDING', text.value.trim() && 'Checking…');
    pause = setTimeout(() => text.isConnected && text.value.trim() && check(), TYPING_PAUSE_MS);
  };
  const example = ([title, request]) => h('button', { type: 'button', class: 'chip', onclick: () => {
    text.select();
    // Unlike setting the value, this can be undone.
    document.execCommand('insertText', false, JSON.stringify(request, null, 2));
  } }, title);
  // Once it is in its form, whose tenant bears on the check too.
  queueMicrotask(() => {
    text.form.addEventListener('input', changed);
    changed();
  });
  return [h('p', { class: 'examples' }, 'Start from ', Object.entries(EXAMPLES).map(example)), field('Request', text), verdict];
}

/** The text as it was typed, with this id if it starts a job and has none. Text that is not JSON is left for Bobbin to explain. */
export function withId(json, requestId) {
  const request = parsed(json);
  const lacksId = typeof request?.type === 'string' && !('requestId' in request);
  return lacksId ? json.replace('{', `{"requestId": "${requestId}", `) : json;
}

export function parsed(json) {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

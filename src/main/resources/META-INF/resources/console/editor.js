// Any request as JSON, which Bobbin checks while it is typed.
import { send } from './api.js';
import { h } from './dom.js';
import { field } from './form.js';
import { withLocalTimes } from './format.js';
import { may } from './session.js';

const TYPING_PAUSE_MS = 300;

export const EXAMPLES = {
  Pipeline: {
    type: 'pipeline',
    steps: [
      { id: 'pull', type: 'ftp-ingest', server: 'partner', sourcePath: '/out', outputPath: '/raw/partner' },
      { id: 'count', type: 'wordcount', inputFrom: 'pull', outputPath: '/results/partner' },
    ],
  },
  Template: {
    type: 'template',
    name: 'nightly',
    params: { top: 20 },
    schedule: { cron: '30 2 * * *', timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone },
    request: { type: 'wordcount', inputPaths: ['/logs/{{time-1d:yyyyMMdd}}'], outputPath: '/results', top: '{{params.top}}' },
  },
};

export function editorFields() {
  const verdict = h('p', { class: 'verdict', role: 'status' });
  const text = h('textarea', { name: 'json', class: 'code', required: true, spellcheck: 'false' });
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
  const offered = ([, { type }]) => type !== 'template' || may('editor');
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
  return [h('p', { class: 'examples' }, 'Start from ', Object.entries(EXAMPLES).filter(offered).map(example)), field('Request', text), verdict];
}

// The form that starts a word count.
import { newId, post } from './api.js';
import { h } from './dom.js';
import { checkbox, field, form, heading, jobAddress, select } from './parts.js';

const TOKENIZERS = [['words', 'Letters and digits'], ['whitespace', 'Between spaces'], ['chinese', 'Chinese, by dictionary'],
  ['unicode', 'By Unicode’s rules']];
const LAYOUTS = [['timestamped', 'A new folder'], ['daily', 'A new folder, by day'], ['table', 'A day of a table'],
  ['exact', 'The folder itself']];
const ENGINES = [['', 'The default'], ['yarn', 'YARN'], ['local', 'In the service']];

const words = text => text.split(/[\s,，、]+/).filter(Boolean);

export function wordCountPage(main) {
  const generatedId = newId('wordcount');
  const start = async fields => {
    const job = await post('api/jobs', {
      type: 'wordcount',
      requestId: fields.requestId.trim() || generatedId,
      inputPaths: fields.inputPaths.split('\n').map(path => path.trim()).filter(Boolean),
      outputPath: fields.outputPath.trim(),
      outputLayout: fields.outputLayout,
      day: fields.day.trim() || null,
      exclude: fields.exclude.split(/,(?![^{]*\})/).map(glob => glob.trim()).filter(Boolean),
      encoding: fields.encoding || null,
      tokenizer: fields.tokenizer,
      stopWords: words(fields.stopWords),
      userWords: words(fields.userWords),
      lowercase: !!fields.lowercase,
      engine: fields.engine || null,
      queue: fields.queue.trim() || null,
    }, fields.tenant.trim());
    location.hash = jobAddress(job.jobId);
  };
  main.append(h('div', { class: 'narrow' }, h('div', { class: 'title' }, heading('New word count')), h('div', { class: 'card' },
    form(start,
      field('Inputs', h('textarea', { name: 'inputPaths', rows: 3, required: true, autofocus: true, spellcheck: 'false' }),
        'Files, folders or globs as the service sees them, one to a line.'),
      field('Output folder', h('input', { name: 'outputPath', required: true, spellcheck: 'false' })),
      h('div', { class: 'pairs' },
        field('The result goes in', select('outputLayout', LAYOUTS)),
        field('Day', h('input', { name: 'day', placeholder: 'Today, or as 2027-05-20', spellcheck: 'false' })),
        field('Leave out', h('input', { name: 'exclude', placeholder: '*.png, *.pdf', spellcheck: 'false' })),
        field('Encoding', h('input', { name: 'encoding', placeholder: 'Detected for each file' })),
        field('A word is', select('tokenizer', TOKENIZERS)),
        field('Your own Chinese words', h('input', { name: 'userWords', placeholder: 'To keep whole, with commas' })),
        field('Stop words', h('input', { name: 'stopWords', placeholder: 'the, a, of' })),
        field('Engine', select('engine', ENGINES)),
        field('Queue', h('input', { name: 'queue', placeholder: 'The default' })),
        field('Job id', h('input', { name: 'requestId', placeholder: generatedId, spellcheck: 'false' })),
        field('Tenant', h('input', { name: 'tenant', placeholder: 'Only if you act for several' }))),
      checkbox('lowercase', 'Count words in lower case'),
      h('div', { class: 'buttons' }, h('button', { class: 'primary' }, 'Start'))))));
}

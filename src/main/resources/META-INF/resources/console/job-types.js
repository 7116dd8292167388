// The fields of each type's form. Those in `main` and `usual` are shown at once, and the rest are folded away.
import { choice, flag, globs, lines, pairs, text, whole, words } from './field-kinds.js';
import { inOwnWords } from './form.js';

const field = (name, label, kind, more = {}) => ({ name, label, kind, ...more });

const ID = field('requestId', 'Job id', text);
const QUEUE = field('queue', 'Queue', text, { placeholder: 'The default' });
const ENGINE = field('engine', 'Engine', choice({ '': 'The default', auto: 'By the input’s size', yarn: 'YARN', local: 'In the service' }));
const OUTPUT = field('outputPath', 'Output folder', text, { required: true });
const INCLUDE = field('include', 'Only', globs, { placeholder: '*.log, *.csv' });
const EXCLUDE = field('exclude', 'Leave out', globs, { placeholder: '*.png, *.pdf' });
const ARGUMENTS = field('args', 'Arguments', lines, { hint: 'One to a line, without quotes.' });
const ATTACHMENTS = [
  field('libJars', 'Library jars', lines, { placeholder: 'One to a line' }),
  field('files', 'Files', lines, { placeholder: 'PATH or PATH#NAME, one to a line' }),
  field('archives', 'Archives', lines, { placeholder: 'PATH or PATH#NAME, one to a line' }),
];
const EVERY_JOB = [
  field('name', 'Name', text, { placeholder: 'For a recurring job' }),
  field('after', 'After', words, { placeholder: 'Ids of jobs that must succeed first' }),
  field('waitFor', 'Wait for', lines, { placeholder: 'Paths or globs, one to a line' }),
  field('waitTimeout', 'Longest wait', text, { placeholder: '24h' }),
  field('priority', 'Priority', whole, { placeholder: '0' }),
  field('timeout', 'Time limit', text, { placeholder: '24h' }),
  field('maxAttempts', 'Most attempts', whole, { placeholder: 'The default' }),
  field('labels', 'Labels', pairs, { placeholder: 'team=search' }),
  field('conf', 'Settings', pairs, { placeholder: 'name=value, one to a line' }),
];

const WORD_COUNT = {
  title: 'Word count',
  main: [field('inputPaths', 'Inputs', lines, { hint: 'Files, folders or globs as the service sees them, one to a line.' }), OUTPUT],
  usual: [
    field('tokenizer', 'A word is', choice({
      words: 'Letters and digits', whitespace: 'Between spaces', chinese: 'Chinese, by dictionary', unicode: 'By Unicode’s rules' })),
    field('stopWords', 'Stop words', words, { placeholder: 'the, a, of' }),
    ENGINE, ID,
    field('lowercase', 'Count words in lower case', flag),
  ],
  rest: [
    field('outputLayout', 'The result goes in', choice({
      timestamped: 'A new folder', daily: 'A new folder, by day', table: 'A day of a table', exact: 'The folder itself' })),
    field('day', 'Day', text, { placeholder: 'Today, or as 2027-05-20' }),
    INCLUDE, EXCLUDE,
    field('inputFrom', 'Input from', text, { placeholder: 'An ingest’s id, in place of inputs' }),
    field('encoding', 'Encoding', text, { placeholder: 'Detected for each file' }),
    field('userWords', 'Your own Chinese words', words, { placeholder: 'To keep whole, with commas' }),
    field('top', 'Top words', whole, { placeholder: '20' }),
    field('minCount', 'Least count', whole, { placeholder: '1' }),
    field('maxWordLength', 'Longest word', whole, { placeholder: '50' }),
    QUEUE, ...EVERY_JOB,
    field('overwrite', 'Replace an earlier result', flag),
  ],
};

const INGEST = {
  title: 'Ingest',
  main: [
    field('server', 'Server', text, { required: true, hint: 'The name that the operator gave an FTP or SFTP server.' }),
    field('sourcePath', 'Source', text, { required: true, hint: 'A folder or one file on that server.' }),
    OUTPUT,
  ],
  usual: [
    INCLUDE, EXCLUDE,
    field('afterCopy', 'After the copy', choice({ keep: 'Keep the source', delete: 'Delete the source', move: 'Move the source' })),
    field('moveTo', 'Move to', text, { placeholder: 'A folder on the server' }),
    ENGINE, ID,
    field('dryRun', 'Only show what would be copied', flag),
  ],
  rest: [
    field('minAge', 'Least age', text, { placeholder: 'As 5m' }),
    field('marker', 'Marker', text, { placeholder: '{name}.done or _SUCCESS' }),
    field('modifiedSince', 'Changed since', text, { placeholder: '2027-05-20 or 36h' }),
    field('modifiedBefore', 'Changed before', text, { placeholder: '2027-05-21' }),
    field('minFiles', 'Fewest files', whole, { placeholder: '0' }),
    field('maxConnections', 'Most connections', whole, { placeholder: '8' }),
    field('maxBytesPerSecond', 'Most bytes a second', whole, { placeholder: 'No limit' }),
    QUEUE, ...EVERY_JOB,
    field('followLinks', 'Follow links', flag),
    field('overwrite', 'Replace any file of the same name', flag),
  ],
};

const JAR = {
  title: 'Jar',
  hasDriver: true,
  main: [field('jar', 'Jar', text, { required: true, hint: 'A path from which the operator allows code.' }), ARGUMENTS],
  usual: [
    field('mainClass', 'Main class', text, { placeholder: 'The manifest’s' }),
    field('driverMemory', 'Driver memory', text, { placeholder: '512M' }),
    QUEUE, ID,
  ],
  rest: [
    ...ATTACHMENTS, ENGINE, ...EVERY_JOB,
    field('small', 'Small job: start quickly, in one container', flag),
    field('preferOwnClasses', 'Prefer the jar’s own libraries', flag),
  ],
};

const SPARK = {
  title: 'Spark',
  hasDriver: true,
  main: [field('file', 'Application', text, { required: true, hint: 'A jar or a .py file, at a path from which the operator allows code.' }), ARGUMENTS],
  usual: [
    field('mainClass', 'Main class', text, { placeholder: 'The manifest’s; none for Python' }),
    field('numExecutors', 'Executors', whole, { placeholder: 'Spark’s default' }),
    field('executorMemory', 'Executor memory', text, { placeholder: 'As 2G' }),
    field('executorCores', 'Executor cores', whole, { placeholder: 'Spark’s default' }),
    QUEUE, ID,
  ],
  rest: [
    field('driverMemory', 'Driver memory', text, { placeholder: 'As 2G' }),
    field('driverCores', 'Driver cores', whole, { placeholder: 'Spark’s default' }),
    field('pyFiles', 'Python modules', lines, { placeholder: '.py, .zip or .egg, one to a line' }),
    ...ATTACHMENTS, ENGINE, ...EVERY_JOB,
  ],
};

export const TYPES = new Map([['wordcount', WORD_COUNT], ['ftp-ingest', INGEST], ['jar', JAR], ['spark', SPARK]]);
export const RERUN_LABELS = { downstream: 'Also rerun its dependents', force: 'Run it all the same' };

export function fieldsOf(type) {
  const { main = [], usual = [], rest = [] } = TYPES.get(type) ?? {};
  return [...main, ...usual, ...rest];
}

/** A job's error, in the words of the forms. What a user's own code threw stays as it is. */
export function errorText({ type, error: { code, message } }) {
  const labelOf = name => fieldsOf(type).find(known => known.name === name)?.label ?? (Object.hasOwn(RERUN_LABELS, name) && RERUN_LABELS[name]);
  // A dependency's message quotes ids, which may be spelled like fields.
  return code === 'TASK_FAILED' ? message : inOwnWords(message, name => (code !== 'DEPENDENCY_FAILED' || name === 'downstream') && labelOf(name));
}

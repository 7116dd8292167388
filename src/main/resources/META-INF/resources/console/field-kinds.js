// The kinds of field in a request's form. Each makes its control, reads a value from its text, and writes one as text.
import { h } from './dom.js';
import { select } from './form.js';

const input = attributes => h('input', { ...attributes, spellcheck: 'false' });
const area = attributes => h('textarea', { rows: 2, ...attributes, spellcheck: 'false' });
const pieces = (typed, separator) => typed.split(separator).map(piece => piece.trim()).filter(Boolean);
const list = (control, separator, joint) =>
  ({ control, read: typed => pieces(typed, separator), write: value => [value].flat().join(joint) });

export const text = { control: input, read: typed => typed.trim(), write: value => `${value}`.replace(/[\r\n]/g, ' ') };
export const lines = list(area, '\n', '\n');
export const words = list(input, /[\s,，、]+/, ', ');
export const globs = list(input, /,(?![^{]*\})/, ', ');
export const flag = { read: () => true, write: value => (value === true ? 'on' : '') };

/** What is not a whole number is sent as it was typed, and Bobbin says what is wrong with it. */
export const whole = { ...text, read: typed => (/^\s*-?\d{1,15}\s*$/.test(typed) ? Number(typed) : typed) };

export const pairs = {
  control: area,
  read(typed) {
    const entries = pieces(typed, '\n').map(line => line.match(/^([^=]*?)\s*=\s*(.*)$/)?.slice(1) ?? [line]);
    const wrong = entries.find(([key, value], index) => value === undefined || entries.findIndex(([other]) => other === key) < index);
    if (wrong) {
      throw new Error(`Write ${wrong[0]} once, on a line of its own, as name=value.`);
    }
    return Object.fromEntries(entries);
  },
  write: value => Object.entries(value).map(([key, entry]) => `${key}=${entry}`).join('\n'),
};

/** The first choice is the default. The keys are the values, and the empty key leaves the field out. */
export function choice(choices) {
  return {
    control: ({ name }) => select(name, Object.entries(choices)),
    read: typed => typed,
    write: value => (Object.hasOwn(choices, value) ? value : Object.keys(choices)[0]),
  };
}

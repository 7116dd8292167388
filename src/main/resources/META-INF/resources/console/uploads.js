// Files that are dropped on the word count's form, or chosen there, are uploaded and become its inputs.
import { call, get } from './api.js';
import { h } from './dom.js';
import { bytes, count, localTime } from './format.js';
import { problem } from './parts.js';

/** `page` takes drops, since a browser would otherwise leave it to show a file that missed the zone. */
export function dropZone(page, signal) {
  const state = h('div', { role: 'status' });
  const chooser = h('input', { type: 'file', multiple: true, onchange: () => take([...chooser.files]) });
  const zone = h('div', { class: 'drop' }, h('label', {}, 'Drop files here to count them, or ', h('span', {}, 'choose files'), chooser), state);
  let queue = Promise.resolve();
  let waiting = 0;
  const take = files => {
    chooser.value = '';
    // This keeps the form from being sent with only some of its inputs.
    chooser.setCustomValidity('Wait until the files have been uploaded.');
    waiting++;
    queue = queue.then(() => uploadAll(files, chooser.form, state, signal)).then(() => --waiting || chooser.setCustomValidity(''));
  };
  page.ondragover = event => {
    if (event.dataTransfer.types.includes('Files')) {
      event.preventDefault();
      zone.classList.add('over');
    }
  };
  page.ondragleave = () => zone.classList.remove('over');
  page.ondrop = event => {
    const { files, items } = event.dataTransfer;
    zone.classList.remove('over');
    if (files.length === 0) {
      return;
    }
    event.preventDefault();
    const folder = [...items].map(item => item.webkitGetAsEntry()).find(entry => entry?.isDirectory);
    if (folder) {
      state.replaceChildren(problem(`${folder.name} is a folder, so nothing was uploaded. Drop its files, or a zip of it.`));
    } else {
      take([...files]);
    }
  };
  signal.addEventListener('abort', () => Object.assign(page, { ondragover: null, ondragleave: null, ondrop: null }));
  return zone;
}

async function uploadAll(files, form, state, signal) {
  const { inputPaths, tenant } = form.elements;
  // A failure stays in view, so that a later drop does not hide a missing file.
  const line = state.appendChild(h('div'));
  let done = 0;
  try {
    if (tenant?.value === '') {
      throw new Error('Choose the tenant first, since an upload belongs to one.');
    }
    const { maxSize } = await get('api/uploads', tenant?.value);
    for (const file of files) {
      if (file.size > maxSize) {
        throw new Error(maxSize === 0 ? 'The operator has turned uploads off.' : `A file may have at most ${bytes(maxSize)}. Compress it, or split it.`);
      }
      line.textContent = `Uploading ${file.name} (${bytes(file.size)}), ${done + 1} of ${files.length}…`;
      // With the key, a file that is dropped twice gets the same path, and is counted once.
      const response = await call(`api/uploads?${new URLSearchParams({ name: file.name })}`, {
        method: 'POST', body: file, tenant: tenant?.value, signal,
        headers: { 'Content-Type': 'application/octet-stream', 'Idempotency-Key': 'console' },
      });
      const { path, expireTime } = await response.json();
      inputPaths.value = [...new Set([...inputPaths.value.split('\n').filter(input => input.trim()), path])].join('\n');
      inputPaths.dispatchEvent(new Event('input', { bubbles: true }));
      done++;
      line.textContent = `Added ${done === 1 ? file.name : count(done, 'file')}, kept until ${localTime(expireTime)}.`;
    }
  } catch (failure) {
    line.replaceChildren(problem(`Not uploaded: ${files.slice(done).map(file => file.name).join(', ')}. ${failure.message}`));
  }
}

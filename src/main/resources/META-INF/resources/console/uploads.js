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
  const tenant = form.elements.tenant?.value;
  const line = state.appendChild(h('div'));
  // A failure stays in view, so that a later drop does not hide a missing file.
  const refuse = (refused, { message }) => line.before(problem(`Not uploaded: ${refused.map(file => file.name).join(', ')}. ${message}`));
  const added = [];
  try {
    if (tenant === '') {
      throw new Error('Choose the tenant first, since an upload belongs to one.');
    }
    const { maxSize } = await get('api/uploads', tenant);
    if (maxSize === 0) {
      throw new Error('The operator has turned uploads off.');
    }
    for (const [index, file] of files.entries()) {
      line.textContent = `Uploading ${file.name} (${bytes(file.size)}), ${index + 1} of ${files.length}…`;
      await upload(file, maxSize, tenant, signal).then(({ path, expireTime }) => {
        addInput(form.elements.inputPaths, path);
        added.push({ name: file.name, expireTime });
      }, failure => refuse([file], failure));
    }
  } catch (failure) {
    refuse(files, failure);
  }
  if (added.length === 0) {
    line.remove();
  } else {
    line.textContent = `Added ${added.length === 1 ? added[0].name : count(added.length, 'file')}, kept until ${localTime(added[0].expireTime)}.`;
  }
}

async function upload(file, maxSize, tenant, signal) {
  if (file.size > maxSize) {
    throw new Error(`A file may have at most ${bytes(maxSize)}. Compress it, or split it.`);
  }
  // With the key, a file that is dropped twice gets the same path, and is counted once.
  const response = await call(`api/uploads?${new URLSearchParams({ name: file.name })}`, {
    method: 'POST', body: file, tenant, signal,
    headers: { 'Content-Type': 'application/octet-stream', 'Idempotency-Key': 'console' },
  });
  return response.json();
}

function addInput(inputs, path) {
  inputs.value = [...new Set([...inputs.value.split('\n').filter(input => input.trim()), path])].join('\n');
  inputs.dispatchEvent(new Event('input', { bubbles: true }));
}

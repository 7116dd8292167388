// Pages are built from nodes, never from HTML text, so nothing that a job holds can become markup.

const SVG_TAGS = ['svg', 'path'];

/** An element. Strings become text; null, undefined and false are left out, among attributes and children. */
export function h(tag, attributes = {}, ...children) {
  const element = SVG_TAGS.includes(tag) ? document.createElementNS('http://www.w3.org/2000/svg', tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name === 'style') {
      Object.assign(element.style, value);
    } else if (name.startsWith('on')) {
      element[name] = value;
    } else if (present(value)) {
      element.setAttribute(name, value === true ? '' : value);
    }
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
}

/** Gives a parent these children by changing only what differs, which keeps focus, selection and scrolling. */
export function update(parent, ...children) {
  const wanted = [...h('div', {}, children).childNodes];
  const unused = [...parent.childNodes];
  const nodes = wanted.map(node => {
    const index = unused.findIndex(old => old.nodeName === node.nodeName && old.dataset?.key === node.dataset?.key);
    return index < 0 ? node : imitate(unused.splice(index, 1)[0], node);
  });
  unused.forEach(old => old.remove());
  nodes.forEach((node, index) => {
    if (parent.childNodes[index] !== node) {
      parent.insertBefore(node, parent.childNodes[index] ?? null);
    }
  });
}

function imitate(old, fresh) {
  if (fresh.nodeType === Node.TEXT_NODE) {
    if (old.data !== fresh.data) {
      old.data = fresh.data;
    }
    return old;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || name === 'aria-busy' || value === old.getAttribute(name)) {
      continue;
    } else if (name === 'style') {
      old.style.cssText = fresh.style.cssText;
    } else if (value === null) {
      old.removeAttribute(name);
    } else {
      old.setAttribute(name, value);
    }
  }
  old.onclick = fresh.onclick;
  update(old, [...fresh.childNodes]);
  return old;
}

function present(value) {
  return value !== null && value !== undefined && value !== false;
}

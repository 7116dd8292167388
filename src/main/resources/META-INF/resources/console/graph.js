// A pipeline's steps as a graph. A step lies one layer beyond the last of those that it waits for.
import { h } from './dom.js';
import { badge, jobAddress } from './parts.js';

const BOX = { width: 150, height: 58 };
const LAYER_GAP = 44;
const BOX_GAP = 12;
const LANE = 4;

/** Each step has an `id`, a `jobId`, a `status`, `after` and a `note`. It runs downwards if that fits `room` better. */
export function graph(steps, room) {
  const layers = layersOf(steps);
  const across = layout(layers, false);
  const down = layout(layers, true);
  const { width, height, boxes, path } = across.width <= Math.max(room, down.width) ? across : down;
  return h('div', { class: 'graph' }, width > room && h('p', {}, 'Scroll sideways for the other steps →'), h('div', { style: { width: `${width}px`, height: `${height}px` } },
    h('svg', { width, height, 'aria-hidden': 'true' },
      steps.flatMap(step => step.after.map(from => h('path', { d: path(from, step.id), 'data-edge': `${from} ${step.id}` })))),
    steps.map(({ id, jobId, status, after, note }) => h('a', {
      class: `step ${status}`, href: jobAddress(jobId), 'data-key': id, title: after.length > 0 ? `${id}, after ${after.join(', ')}` : id,
      style: Object.fromEntries(Object.entries({ ...boxes.get(id), ...BOX }).map(([side, pixels]) => [side, `${pixels}px`])),
    }, h('strong', {}, id), ' ', h('span', {}, badge(status, status.replace('_', ' ')), ' ', note)))));
}

/** Each layer has its steps, and a lane for each earlier step whose lines pass through it, so no line runs behind a box. */
function layersOf(steps) {
  const byId = new Map(steps.map(step => [step.id, step]));
  const depths = new Map();
  const depthOf = id => depths.get(id) ?? depths.set(id, Math.max(-1, ...byId.get(id).after.map(depthOf)) + 1).get(id);
  const layers = Array.from({ length: Math.max(...steps.map(step => depthOf(step.id))) + 1 }, () => []);
  for (const { id, after } of steps) {
    layers[depthOf(id)].push({ id, after });
    const reach = Math.max(0, ...steps.filter(step => step.after.includes(id)).map(step => depthOf(step.id)));
    layers.slice(depthOf(id) + 1, reach).forEach(layer => layer.push({ id, after: [id], isLane: true }));
  }
  // Near what they come from, so that few lines cross.
  layers.slice(1).forEach((layer, before) => {
    const place = ({ after }) => after.reduce((sum, id) => sum + layers[before].findIndex(slot => slot.id === id), 0) / after.length;
    layer.sort((one, other) => place(one) - place(other));
  });
  return layers;
}

function layout(layers, downwards) {
  const oriented = (along, aside) => (downwards ? [aside, along] : [along, aside]);
  const [length, breadth] = oriented(BOX.width, BOX.height);
  const sizeOf = slot => (slot.isLane ? LANE : breadth);
  const spanOf = slots => slots.reduce((sum, slot) => sum + sizeOf(slot) + BOX_GAP, 0);
  const widest = Math.max(...layers.map(spanOf));
  const slots = layers.flatMap((layer, depth) => layer.map((slot, index) => {
    const aside = (widest - spanOf(layer)) / 2 + spanOf(layer.slice(0, index));
    return { ...slot, depth, along: depth * (length + LAYER_GAP), aside, middle: aside + sizeOf(slot) / 2 };
  }));
  const slotsById = Map.groupBy(slots, slot => slot.id);
  const path = (from, to) => {
    const [end] = slotsById.get(to);
    const way = [...slotsById.get(from).filter(slot => slot.depth < end.depth), end];
    const curves = way.slice(1).map(({ along, middle }, index) => {
      const bend = along - LAYER_GAP / 2;
      return `L${oriented(along - LAYER_GAP, way[index].middle)} C${oriented(bend, way[index].middle)} ${oriented(bend, middle)} ${oriented(along, middle)}`;
    });
    const arrow = side => `M${oriented(end.along - 6, end.middle + side)} L${oriented(end.along, end.middle)}`;
    return `M${oriented(way[0].along + length, way[0].middle)} ${curves.join(' ')} ${arrow(-4)} ${arrow(4)}`;
  };
  const boxes = new Map([...slotsById].map(([id, [{ along, aside }]]) => {
    const [left, top] = oriented(along, aside);
    return [id, { left, top }];
  }));
  const [width, height] = oriented(layers.length * (length + LAYER_GAP) - LAYER_GAP, widest - BOX_GAP);
  return { width, height, boxes, path };
}

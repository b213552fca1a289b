// A chart with a title, drawn at the width that it gets, and saved as a standalone SVG file.
/* global html, svg, download */
/* exported figure, drawFigures */

const painted = [
  'fill',
  'fill-opacity',
  'stroke',
  'stroke-opacity',
  'stroke-width',
  'stroke-linejoin',
  'font-family',
  'font-size',
  'font-weight',
  'text-anchor',
];

const swatch = document.createElement('canvas').getContext('2d', {willReadFrequently: true});

/** Drawing programs know no oklch(), so such a colour is painted and read back as #rrggbb. */
function portable(value) {
  if (!value.startsWith('oklch')) return value.replace(/^([\d.]+)px$/, '$1');
  swatch.fillStyle = value;
  swatch.fillRect(0, 0, 1, 1);
  const channels = [...swatch.getImageData(0, 0, 1, 1).data].slice(0, 3);
  return `#${channels.map((channel) => channel.toString(16).padStart(2, '0')).join('')}`;
}

/** A copy that needs no style sheet, in light colours on white whatever the page shows. */
function standalone(chart, title) {
  const root = document.documentElement;
  const theme = root.dataset.theme;
  root.dataset.theme = 'light';
  const copy = chart.cloneNode(true);
  const copies = [copy, ...copy.querySelectorAll('*')];
  [chart, ...chart.querySelectorAll('*')].forEach((node, i) => {
    for (const name of ['class', 'style', 'href', 'role']) copies[i].removeAttribute(name);
    if (!node.matches('text, rect, circle, line, path')) return;
    const style = getComputedStyle(node);
    for (const name of painted) {
      if (node.matches('text') || !/^(font|text)-/.test(name)) {
        copies[i].setAttribute(name, portable(style.getPropertyValue(name)));
      }
    }
  });
  root.dataset.theme = theme;
  for (const link of copy.querySelectorAll('a'))
    link.replaceWith(svg('g', {}, [...link.childNodes]));
  copy.prepend(
    svg('title', {}, title),
    svg('rect', {width: '100%', height: '100%', fill: 'white'}),
  );
  return new XMLSerializer().serializeToString(copy);
}

/** `draw(width)` gives {height, marks}. The figure's `redraw()` calls it again. */
function figure({title, file, controls, note, draw}) {
  const canvas = html('div', {class: 'canvas'});
  const save = () => download(`${file}.svg`, 'image/svg+xml', standalone(canvas.firstChild, title));
  const node = html(
    'figure',
    {class: 'card'},
    html(
      'figcaption',
      {},
      html('h3', {}, title),
      html(
        'button',
        {class: 'quiet', onclick: save, 'aria-label': `Save SVG: ${title}`},
        'Save SVG',
      ),
    ),
    controls,
    canvas,
    note && html('p', {class: 'note'}, note),
  );
  node.redraw = () => {
    const available = canvas.clientWidth;
    const {height, marks, width = available} = draw(available);
    const size = {width, height, viewBox: `0 0 ${width} ${height}`};
    canvas.replaceChildren(
      svg('svg', {...size, class: 'chart', role: 'group', 'aria-label': title}, marks),
    );
  };
  return node;
}

function drawFigures() {
  for (const node of document.querySelectorAll('figure')) node.redraw();
}

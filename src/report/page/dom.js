// Building nodes and formatting numbers. Strings only ever become text nodes or attribute values.
/* exported html, svg, percent, whole, counted, textWidth, fitText, download */

function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) {
      node.addEventListener(name.slice(2), value);
    } else if (value !== undefined && value !== false) {
      node.setAttribute(name, value);
    }
  }
  for (const child of children.flat(Infinity)) {
    if (child || child === 0) node.append(child);
  }
  return node;
}

/** Children may be nodes, strings or nested arrays; false, null and undefined are skipped. */
function html(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

function svg(tag, attributes = {}, ...children) {
  return fill(document.createElementNS('http://www.w3.org/2000/svg', tag), attributes, children);
}

function percent(share, digits = share > 0 && share < 0.001 ? 2 : 1) {
  return `${(100 * share).toFixed(digits)}%`;
}

const wholeFormat = new Intl.NumberFormat('en', {maximumFractionDigits: 0});

function whole(number) {
  return wholeFormat.format(number);
}

function counted(number, noun) {
  return `${whole(number)} ${noun}${number === 1 ? '' : 's'}`;
}

const ruler = document.createElement('canvas').getContext('2d');
ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;

/** Of the widest of some labels of a chart, in pixels. */
function textWidth(...texts) {
  return Math.ceil(Math.max(0, ...texts.map((text) => ruler.measureText(text).width)));
}

/** Cuts a chart's label to a width, as SVG text cannot do by itself. */
function fitText(text, width) {
  if (textWidth(text) <= width) return text;
  const letters = [...text];
  while (letters.length > 1 && textWidth(`${letters.join('')}…`) > width) letters.pop();
  return `${letters.join('')}…`;
}

function download(name, type, text) {
  const url = URL.createObjectURL(new Blob([text], {type}));
  html('a', {href: url, download: name}).click();
  setTimeout(() => URL.revokeObjectURL(url), 60000);
}

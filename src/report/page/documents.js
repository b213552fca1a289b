// The quoted documents: as excerpts in a list, and one at a time with its mixture.
/* global html, percent, whole, counted, data, topics, documents, unit, labelOf, figure */
/* global barChart, hueStyle, meter, card, factList, pagedList, hasText */
/* exported excerptItem, documentList, documentsView, documentView, selectionNote */

/** Far enough apart to tell in running text, which the topics' own hues need not be. */
const markerHues = [255, 60, 150, 350, 305, 200];

function documentTitle(quoted) {
  return quoted.passage ? `${quoted.id}, passage ${quoted.passage}` : quoted.id;
}

function plainText(quoted) {
  return quoted.text.map((part) => (Array.isArray(part) ? part[0] : part)).join('');
}

/** `styleOf(topic)` is the colour of that topic's words, or nothing to leave them plain. */
function markedText(quoted, styleOf) {
  if (!quoted.text.length)
    return !quoted.keywords && html('p', {class: 'muted'}, 'No text was kept.');
  return html(
    'p',
    {class: 'quote', dir: 'auto'},
    quoted.text.map((part) => {
      if (!Array.isArray(part)) return part;
      const [word, id, isTopWord] = part;
      const style = styleOf(topics[id]);
      const title = `${id}: ${labelOf(topics[id])}`;
      return style ? html(isTopWord ? 'mark' : 'u', {style, title}, word) : word;
    }),
  );
}

/** An opening says little of a long document, so these tell what the rest has of a topic. */
function keywordsOf(quoted, topic) {
  return quoted.keywords && quoted.keywords[quoted.mixture.findIndex(({item}) => item === topic)];
}

function excerptItem(quoted, topic, share) {
  const keywords = keywordsOf(quoted, topic);
  const fields = quoted.fields.slice(0, 3).map(([, value]) => [' · ', html('bdi', {}, value)]);
  return html(
    'li',
    {},
    html(
      'div',
      {class: 'source'},
      html(
        'span',
        {class: 'muted'},
        html('a', {href: `#document/${quoted.index}`, dir: 'auto'}, documentTitle(quoted)),
        fields,
      ),
      html(
        'span',
        {class: 'size', title: `Share of topic ${topic.id}`},
        percent(share, 0),
        meter(quoted.mixture),
      ),
    ),
    markedText(quoted, (other) => other === topic && hueStyle(topic)),
    keywords &&
      html(
        'p',
        {class: 'keywords muted', style: hueStyle(topic)},
        `In the whole ${unit}: `,
        html('bdi', {}, keywords),
      ),
  );
}

function documentList(list) {
  return pagedList(
    'excerpts wide',
    list,
    (quoted) => excerptItem(quoted, quoted.mixture[0].item, quoted.mixture[0].value),
    30,
  );
}

function selectionNote() {
  const all = counted(data.counts.documents, unit);
  const which =
    documents.length === data.counts.documents
      ? `all ${all}`
      : `the most typical ${whole(documents.length)} of ${all}`;
  return hasText
    ? `This page quotes the openings of ${which}, with their metadata.`
    : `This page lists ${which}, with their ids and metadata. The run holds none of their text.`;
}

function documentsView() {
  const list = html('div', {}, documentList(documents));
  const filter = html('input', {
    type: 'search',
    id: 'filter',
    dir: 'auto',
    placeholder: 'Filter by id, metadata or text',
    'aria-label': 'Filter the documents',
    oninput: () => {
      const wanted = filter.value.trim().toLowerCase();
      const found = documents.filter((quoted) =>
        [quoted.id, ...quoted.fields.map(([, value]) => value), plainText(quoted)].some((text) =>
          text.toLowerCase().includes(wanted),
        ),
      );
      list.replaceChildren(
        found.length
          ? documentList(found)
          : html('p', {class: 'muted'}, 'None in this page matches.'),
      );
    },
  });
  return html(
    'section',
    {class: 'card'},
    html('header', {}, html('h3', {}, 'Documents'), filter),
    html(
      'p',
      {class: 'note lead'},
      selectionNote(),
      hasText && ' The words of each one’s largest topic are marked.',
    ),
    list,
  );
}

function documentText(quoted, styleOf) {
  const key =
    'Each word has the colour of its likeliest topic here: filled if it is a top word of ' +
    'that topic, underlined if not.';
  const row = ({item: topic}, i) =>
    quoted.keywords[i] &&
    html(
      'li',
      {class: 'keywords', style: styleOf(topic) || '--vividness:0'},
      html('span', {class: 'badge'}, topic.id),
      ' ',
      html('bdi', {}, quoted.keywords[i]),
    );
  return [
    (quoted.text.length > 0 || !quoted.keywords) &&
      card(
        'Opening',
        markedText(quoted, styleOf),
        quoted.text.length > 0 && html('p', {class: 'note'}, key),
      ),
    quoted.keywords &&
      card(
        `Commonest words of the whole ${unit}, by topic`,
        html('ul', {}, quoted.mixture.map(row)),
      ),
  ];
}

function documentView(index) {
  const quoted = documents[Number(index)];
  if (!quoted) return null;
  const styleOf = (topic) => {
    const hue = markerHues[quoted.mixture.findIndex(({item}) => item === topic)];
    return hue !== undefined && hueStyle({hue});
  };
  const rows = quoted.mixture.map(({item, value}) => ({
    label: `${item.id}  ${labelOf(item)}`,
    href: `#topic/${item.id}`,
    value,
    text: percent(value),
    style: styleOf(item) || '--vividness:0',
  }));
  const rest = 1 - quoted.mixture.reduce((sum, {value}) => sum + value, 0);
  const mixture = figure({
    title: 'Mixture',
    file: `document-${quoted.index}-mixture`,
    note: [
      rest >= 0.001 && `Other topics have ${percent(rest)}. `,
      quoted.tokens
        ? `The shares are those of the whole ${unit}.`
        : 'It has no word that the model knows, so these are the prior’s shares.',
    ],
    draw: (width) => barChart(rows, width),
  });
  const facts = [
    ...quoted.fields,
    ['tokens', whole(quoted.tokens)],
    ...(quoted.heldOut ? [['held out', 'yes']] : []),
  ];
  return [
    html('h2', {}, html('bdi', {}, documentTitle(quoted))),
    html(
      'div',
      {class: 'columns'},
      html('div', {class: 'stack'}, documentText(quoted, styleOf)),
      html('div', {class: 'stack'}, mixture, card('Details', factList(facts))),
    ),
  ];
}

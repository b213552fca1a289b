// Looking up a word: the topics that its tokens went to.
/* global html, percent, whole, counted, data, topics, words, documents, labelOf */
/* global documentList, topicLink, wordHref, meter, card, pagedList */
/* exported searchView, wordsNote */

/** Ignores case and accents, and takes the words of a phrase with spaces or underscores. */
function plainSpelling(text) {
  return text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/[\u0300-\u036f]/g, '')
    .replace(/ß/g, 'ss')
    .replace(/ς/g, 'σ')
    .replace(/’/g, "'")
    .replace(/[\s_]+/g, ' ')
    .trim()
    .normalize('NFC');
}

const searchKeys = new Map();

function searchKey(text) {
  if (!searchKeys.has(text)) searchKeys.set(text, plainSpelling(text));
  return searchKeys.get(text);
}

function wordsNote() {
  const all = counted(data.counts.words, 'word');
  return words.length === data.counts.words
    ? `The page holds all ${all}.`
    : `The page holds ${whole(words.length)} of ${all}: the commonest, and each topic’s best.`;
}

/** The word itself, then those that start with it, then those that contain it; commonest first. */
function findWords(wanted) {
  const closeness = ({text}) =>
    searchKey(text) === wanted ? 0 : searchKey(text).startsWith(wanted) ? 1 : 2;
  return words
    .filter(({text}) => searchKey(text).includes(wanted))
    .sort((a, b) => closeness(a) - closeness(b) || b.count - a.count);
}

function wordRow(word) {
  return html(
    'li',
    {},
    html(
      'div',
      {},
      html('a', {class: 'name', href: wordHref(word.text), dir: 'auto'}, word.text),
      html('div', {class: 'muted'}, counted(word.count, 'token')),
    ),
    html(
      'div',
      {},
      meter(word.topics),
      html(
        'div',
        {class: 'chips'},
        word.topics.map(({item, value}) => topicLink(item, percent(value, 0))),
      ),
    ),
  );
}

/** A copy of a document in which just some words stand out. */
function markOnly(quoted, isWanted) {
  const largest = quoted.mixture[0].item.id;
  const remark = (part) => (Array.isArray(part) ? [part[0], largest, isWanted(part)] : part);
  return {...quoted, text: quoted.text.map(remark)};
}

function searchView(query) {
  const wanted = searchKey(query);
  if (!wanted) return null;
  const found = findWords(wanted);
  const named = topics.filter((topic) => topic.name && searchKey(labelOf(topic)).includes(wanted));
  const isWanted = (part) => Array.isArray(part) && searchKey(part[0]) === wanted;
  const quoting = documents
    .filter(({text}) => text.some(isWanted))
    .map((quoted) => markOnly(quoted, isWanted));
  const nothing = html(
    'p',
    {},
    'No word in this page matches. Stop words and rare words are not in the model.',
  );
  return html(
    'div',
    {class: 'stack'},
    named.length > 0 &&
      card(
        'Topics with that name',
        html(
          'div',
          {class: 'chips'},
          named.map((topic) => topicLink(topic)),
        ),
      ),
    card(
      'Words and their topics',
      found.length ? pagedList('word-rows', found, wordRow, 10) : nothing,
      html(
        'p',
        {class: 'note'},
        'Each figure is the part of the word’s tokens in that topic. ',
        wordsNote(),
      ),
    ),
    quoting.length > 0 && card('Excerpts in this page that use it', documentList(quoting)),
  );
}

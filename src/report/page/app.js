// The frame: the address after # picks a view, so that Back and bookmarks work.
/* global html, counted, data, topics, documents, trends, unit, saveNames, drawFigures */
/* global overviewView, topicView, trendsView, documentsView, documentView, searchView */
/* global trainingView, selectionNote, wordsNote, hasText */

const byId = (id) => document.getElementById(id);

/** A view takes the rest of the address, and gives its nodes, or null if it has no such page. */
const views = new Map([
  ['topics', {tab: 'Topics', draw: overviewView}],
  ['topic', {tab: 'Topics', draw: topicView}],
  ['trends', {tab: 'Trends', draw: trendsView}],
  ['documents', {tab: 'Documents', draw: documentsView}],
  ['document', {tab: 'Documents', draw: documentView}],
  ['training', {tab: 'Training', draw: trainingView}],
  ['word', {draw: searchView}],
]);

const tabs = [
  'Topics',
  (trends.length > 0 || data.warnings.length > 0) && 'Trends',
  documents.length > 0 && 'Documents',
  'Training',
].filter(Boolean);

function readAddress() {
  const [name, ...rest] = location.hash.slice(1).split('/');
  return {name, argument: new URLSearchParams(`q=${rest.join('/')}`).get('q')};
}

function show() {
  const {name, argument} = readAddress();
  const nodes = views.has(name) && views.get(name).draw(argument);
  const tab = nodes ? views.get(name).tab : 'Topics';
  byId('view').replaceChildren(html('div', {class: 'stack'}, nodes || overviewView()));
  for (const link of byId('tabs').children)
    link.setAttribute('aria-current', link.textContent === tab);
  if (document.activeElement !== byId('search'))
    byId('search').value = name === 'word' ? argument : '';
  byId('status').textContent = '';
  drawFigures();
}

/** The keyboard stays on a control that the new view has too, and otherwise starts at its top. */
function navigate() {
  const focused = document.activeElement;
  const place = [...byId('view').querySelectorAll('select')].indexOf(focused);
  show();
  const again = place >= 0 ? byId('view').querySelectorAll('select')[place] : byId(focused.id);
  (again || byId('view')).focus({preventScroll: true});
  scrollTo(0, 0);
}

/** Typing adds one step to the history, not one a letter. */
function search() {
  const address = `#word/${encodeURIComponent(byId('search').value)}`;
  if (readAddress().name === 'word') location.replace(address);
  else location.assign(address);
}

function setTheme(theme) {
  document.documentElement.dataset.theme = theme;
  byId('theme').textContent = theme === 'dark' ? 'Light' : 'Dark';
}

function writeFrame() {
  const {counts} = data;
  document.title = data.title;
  byId('title').textContent = data.title;
  byId('counts').textContent = [
    counted(topics.length, 'topic'),
    counted(counts.documents, unit),
    counted(counts.words, 'word'),
    counted(counts.tokens, 'token'),
    ...(hasText ? [`this page quotes ${counted(documents.length, unit)}`] : []),
  ].join(' · ');
  byId('tabs').append(...tabs.map((tab) => html('a', {href: `#${tab.toLowerCase()}`}, tab)));
  byId('footer').textContent = [
    documents.length ? selectionNote() : 'This page holds no document text or metadata.',
    wordsNote(),
    'Totals and charts use the whole corpus. Made with Polya.',
  ].join(' ');
}

function listen() {
  addEventListener('hashchange', navigate);
  byId('search').addEventListener('input', search);
  byId('theme').addEventListener('click', () => setTheme(byId('theme').textContent.toLowerCase()));
  byId('save-names').addEventListener('click', () => {
    saveNames();
    byId('status').replaceChildren(
      'To use these names in every output: ',
      html('code', {}, 'polya name RUN topic-names.csv'),
    );
  });
  addEventListener('keydown', (event) => {
    if (event.key !== '/' || event.target.matches('input:not([type=range]), select')) return;
    event.preventDefault();
    byId('search').focus();
  });
  let width = innerWidth;
  addEventListener('resize', () => {
    if (width !== innerWidth) drawFigures();
    width = innerWidth;
  });
}

setTheme(matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
writeFrame();
listen();
show();

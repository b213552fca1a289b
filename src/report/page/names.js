// Names typed into the page. The browser keeps them, where it can, until they are saved as a file.
/* global topics, topWords, download */
/* exported labelOf, rename, saveNames */

/** Differs between models, and once names have been given back to the command line. */
const namesKey = (() => {
  let hash = 0;
  for (const letter of JSON.stringify(topics.map((t) => [t.name, t.share, topWords(t, 5)]))) {
    hash = (Math.imul(hash, 31) + letter.codePointAt(0)) | 0;
  }
  return `polya-names-${hash}`;
})();

/** Browsers may deny storage to a local file; names then last until the page is closed. */
function withStorage(use) {
  try {
    use(localStorage);
  } catch (error) {
    if (!(error instanceof DOMException)) throw error;
  }
}

withStorage((storage) => {
  JSON.parse(storage.getItem(namesKey) || '[]').forEach((name, id) => (topics[id].name = name));
});

function labelOf(topic) {
  return topic.name || topWords(topic, 3).join(', ') || '(empty)';
}

function rename(topic, name) {
  topic.name = name.trim();
  withStorage((storage) => storage.setItem(namesKey, JSON.stringify(topics.map((t) => t.name))));
}

/** As Polya's other tables: a ' goes before what a spreadsheet would run. */
function csvCell(text) {
  return `"${text.replace(/^[=+\-@]/, "'$&").replace(/"/g, '""')}"`;
}

function saveNames() {
  const rows = topics.map(
    (t) => `${t.id},${csvCell(t.name)},${csvCell(topWords(t, 10).join(' '))}\n`,
  );
  download('topic-names.csv', 'text/csv', `\uFEFFtopic,name,words\n${rows.join('')}`);
}

// One topic: its words, documents, trends and relatives.
/* global html, percent, whole, counted, data, topics, documents, trends, unit, rankedWords */
/* global topWords, labelOf, rename, figure, barChart, hueStyle, topicTrend, excerptItem */
/* global badge, topicLink, wordHref, flagsOf, card, pagedList, relevanceSlider */
/* exported topicView */

function wordBar({item: word, value}, topic) {
  const tip = `${word.text}: ${whole(value)} of its ${counted(word.count, 'token')}`;
  const link = {label: word.text, href: wordHref(word.text), tip};
  return {...link, value, behind: word.count, text: whole(value), style: hueStyle(topic)};
}

function wordBars(topic) {
  const chart = figure({
    title: 'Words',
    file: `topic-${topic.id}-words`,
    controls: relevanceSlider(() => chart.redraw()),
    note:
      'Colour is the word’s count in this topic, and grey its count in the whole corpus ' +
      '(› where that runs on).',
    draw: (width) =>
      barChart(
        rankedWords(topic).map((entry) => wordBar(entry, topic)),
        width,
      ),
  });
  return chart;
}

function typicalDocuments(topic) {
  const title = `Most typical ${unit}s`;
  if (!topic.typical.length)
    return card(title, html('p', {class: 'muted'}, `No ${unit} has much of this topic.`));
  return card(
    title,
    pagedList('excerpts', topic.typical, ({item, value}) => excerptItem(item, topic, value), 5),
  );
}

function relatedTopics(topic) {
  return card(
    'Related topics',
    html(
      'ul',
      {class: 'links'},
      topic.related.map(({item, value}) => html('li', {}, topicLink(item, value.toFixed(2)))),
    ),
    html(
      'p',
      {class: 'note'},
      'Similarity is 1 minus the Jensen–Shannon distance between their words.',
    ),
  );
}

function topicHeader(topic) {
  const name = html('input', {
    id: 'name',
    value: topic.name,
    dir: 'auto',
    maxlength: 200,
    autocomplete: 'off',
    placeholder: topWords(topic, 3).join(', ') || '(empty)',
    'aria-label': `Name of topic ${topic.id}`,
    oninput: () => {
      rename(topic, name.value);
      for (const node of document.querySelectorAll(`[data-label="${topic.id}"]`))
        node.textContent = labelOf(topic);
    },
  });
  const figures = [
    `${percent(topic.share)} of ${counted(data.counts.tokens, 'token')}`,
    ...['coherence', 'exclusivity', 'stability']
      .filter((key) => key in topic)
      .map((key) => `${key === 'coherence' ? 'NPMI ' : ''}${key} ${topic[key].toFixed(2)}`),
  ];
  const step = (offset, text, label) =>
    html(
      'a',
      {
        class: 'button',
        id: label.split(' ')[0].toLowerCase(),
        'aria-label': label,
        href: `#topic/${(topic.id + offset + topics.length) % topics.length}`,
      },
      text,
    );
  return html(
    'header',
    {class: 'topic-header'},
    html('h2', {'aria-label': `Topic ${topic.id}`}, badge(topic)),
    html(
      'div',
      {},
      html('label', {class: 'naming'}, name, html('span', {class: 'muted'}, 'Type to name it')),
      html('p', {class: 'muted'}, figures.join(' · '), flagsOf(topic)),
    ),
    topics.length > 1 &&
      html(
        'nav',
        {'aria-label': 'Other topics'},
        step(-1, '←', 'Previous topic'),
        step(1, '→', 'Next topic'),
      ),
  );
}

function topicView(id) {
  const topic = topics[Number(id)];
  if (!topic) return null;
  const leading = trends.filter(
    (trend) => trends.find(({column}) => column === trend.column) === trend,
  );
  const charts = leading.map((trend) => topicTrend(trend, topic));
  const first = [
    topic.words.length > 0 && wordBars(topic),
    topic.related.length > 0 && relatedTopics(topic),
  ];
  const second = documents.length ? [typicalDocuments(topic)] : [first.pop()];
  return [
    topicHeader(topic),
    html(
      'div',
      {class: 'columns topic'},
      html('div', {class: 'stack'}, first),
      html('div', {class: 'stack'}, second),
    ),
    charts.length > 0 && html('div', {class: 'tiles'}, charts),
  ];
}

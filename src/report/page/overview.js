// All topics: a list beside the map.
/* global html, percent, topics, trends, rankedWords, hueStyle, sparkline, topicMap, badge */
/* global flagsOf, meter, choice, pagedList, relevanceSlider */
/* exported overviewView */

const topicOrders = [
  {name: 'number', key: (topic) => topic.id},
  {name: 'size', key: (topic) => -topic.share},
  {name: 'coherence', key: (topic) => -topic.coherence},
  {name: 'exclusivity', key: (topic) => -topic.exclusivity},
  {name: 'stability', key: (topic) => -topic.stability},
  {name: 'flags', key: (topic) => -topic.flags.length},
].filter(({key}) => !Number.isNaN(key(topics[0])));
let topicOrder = 0;

const largestShare = topics.reduce((most, topic) => Math.max(most, topic.share), 0);
const mainTimeline = trends.find((trend) => trend.overTime);

function topicRow(topic) {
  const best = rankedWords(topic)
    .slice(0, 10)
    .map(({item}, rank) => [html(rank < 3 && !topic.name ? 'b' : 'span', {}, item.text), ' ']);
  return html(
    'li',
    {},
    html(
      'a',
      {href: `#topic/${topic.id}`, style: hueStyle(topic), 'data-topic': topic.id},
      badge(topic),
      html(
        'span',
        {class: 'summary'},
        topic.name && html('bdi', {class: 'name'}, topic.name),
        html('bdi', {class: 'top-words'}, best.length ? best : '(empty)'),
        flagsOf(topic),
      ),
      mainTimeline && html('span', {class: 'spark'}, sparkline(mainTimeline, topic)),
      html(
        'span',
        {class: 'size'},
        percent(topic.share),
        meter([{item: topic, value: topic.share / largestShare}]),
      ),
    ),
  );
}

/** Lights up a topic's row and its disc together. */
function pointAt(event) {
  const target = event.target.closest('[data-topic]');
  for (const node of event.currentTarget.querySelectorAll('[data-topic]')) {
    node.classList.toggle(
      'pointed',
      target !== null && node.dataset.topic === target.dataset.topic,
    );
  }
}

function curvesNote({groups}) {
  const [first, last] = [groups[0].label, groups[groups.length - 1].label];
  return ` Curves show its mean share from ${first} to ${last}, each on its own scale.`;
}

function overviewView() {
  const list = html('div');
  const sortBy = (order) => {
    topicOrder = order;
    const {key} = topicOrders[order];
    list.replaceChildren(
      pagedList(
        'topic-rows',
        [...topics].sort((a, b) => key(a) - key(b)),
        topicRow,
        200,
      ),
    );
  };
  sortBy(topicOrder);
  return html(
    'div',
    {class: 'columns overview', onmouseover: pointAt, onfocusin: pointAt},
    html(
      'section',
      {class: 'card'},
      html(
        'header',
        {},
        html('h3', {}, 'Topics'),
        choice(
          'Sort by',
          topicOrders.map(({name}) => name),
          topicOrder,
          sortBy,
        ),
      ),
      relevanceSlider(() => sortBy(topicOrder)),
      list,
      html(
        'p',
        {class: 'note'},
        'The figure is a topic’s share of all tokens.',
        mainTimeline && curvesNote(mainTimeline),
      ),
    ),
    topicMap(),
  );
}

// The data that src/report/html writes, with its numbers turned into references.
/* exported data, words, documents, topics, trends, relevance, rankedWords, topWords, unit */
/* exported hasText */

const data = JSON.parse(document.getElementById('data').textContent);

/** What a row of the corpus is called. */
const unit = data.passages ? 'passage' : 'document';

/** [a, x, b, y, ...] as [{item: items[a], value: x}, {item: items[b], value: y}, ...]. */
function unpair(list, items) {
  const entries = [];
  for (let i = 0; list && i < list.length; i += 2) {
    entries.push({item: items[list[i]], value: list[i + 1]});
  }
  return entries;
}

/** Each has name, share, exclusivity and flags, and may have coherence, stability and place. */
const topics = data.topics.map((topic, id) => ({...topic, id}));

/** `topics` are the shares of the word's tokens. */
const words = data.words.map(([text, count, shares]) => ({
  text,
  count,
  topics: unpair(shares, topics),
}));

/** `text` holds strings and [word, topic, whether it is a top word of that topic]. */
const documents = data.documents.map((quoted, index) => ({
  ...quoted,
  index,
  mixture: unpair(quoted.mixture, topics),
}));

/** A run made from counts, from MALLET or with --no-text has documents but none of their text. */
const hasText = documents.some(({text}) => text.length > 0);

for (const topic of topics) {
  topic.words = unpair(topic.words, words); // With their counts in the topic.
  topic.related = unpair(topic.related, topics); // With 1 - distance.
  topic.typical = unpair(topic.typical, documents); // With the topic's share of them.
}

// Hues go round the map, so that related topics look alike.
const angleOf = ({place}) => (place ? Math.atan2(place[1], place[0]) : 0);
[...topics]
  .sort((a, b) => angleOf(a) - angleOf(b))
  .forEach((topic, rank) => {
    topic.hue = Math.round(255 + (360 * rank) / topics.length) % 360;
  });

/** A trend's `shares(topic)` has one entry a group. Those over time leave out undated groups. */
const trends = data.trends
  .sort((a, b) => (a.period === 'value') - (b.period === 'value'))
  .map((trend, index) => {
    const overTime = trend.period !== 'value';
    const groups = trend.groups.filter((group) => !overTime || group.time !== null);
    const total = (list) => list.reduce((sum, group) => sum + group.documents, 0);
    const shares = ({id}) =>
      groups.map((group) => {
        const mean = group.mean[id] * trend.unit;
        const margin = group.margin.length ? group.margin[id] * trend.unit : NaN;
        return {group, mean, lower: Math.max(0, mean - margin), upper: Math.min(1, mean + margin)};
      });
    for (const group of groups) group.label = group.label || '(no value)';
    const repeats = trend.column.toLowerCase() === 'year';
    const dated = repeats ? trend.period : `${trend.column} (${trend.period})`;
    const label = overTime ? dated : trend.column;
    const undated = total(trend.groups) - total(groups);
    return {...trend, index, overTime, groups, shares, label, undated};
  })
  .filter((trend) => trend.groups.length > 0);

/** Where the relevance slider stands, for the whole page. */
const relevance = {last: topics[0].rankings.length - 1, step: topics[0].rankings.length - 1};

/** `step` is a position of the relevance slider; the last ranks by probability. */
function rankedWords(topic, step = relevance.step) {
  return topic.rankings[step].map((index) => topic.words[index]);
}

function topWords(topic, count) {
  return rankedWords(topic)
    .slice(0, count)
    .map(({item}) => item.text);
}

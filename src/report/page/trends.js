// Topic shares over time and by group.
/* global html, svg, percent, whole, counted, textWidth, fitText, data, topics, trends, labelOf */
/* global figure, barChart, timeChart, hueStyle, shareTip, choice */
/* exported topicTrend, trendsView */

const mostBars = 15;
const mostCells = 6000;

function trendNote(trend) {
  const undated =
    trend.undated > 0 ? ` Without a date: ${counted(trend.undated, 'document')}.` : '';
  return `Mean share in a document, with the ${data.intervals}.${undated}`;
}

function topicTrend(trend, topic) {
  const about = {title: `Share by ${trend.label}`, file: `topic-${topic.id}-by-${trend.column}`};
  if (trend.overTime) {
    return figure({
      ...about,
      note: trendNote(trend),
      draw: (width) => timeChart(trend, topic, {width, height: 340}),
    });
  }
  const rows = trend
    .shares(topic)
    .sort((a, b) => b.mean - a.mean)
    .slice(0, mostBars)
    .map((share) => ({
      ...share,
      label: share.group.label,
      value: share.mean,
      text: percent(share.mean),
      tip: shareTip(share),
      style: hueStyle(topic),
    }));
  const cut =
    rows.length < trend.groups.length
      ? ` These are the highest ${rows.length} of ${whole(trend.groups.length)} groups.`
      : '';
  return figure({...about, note: trendNote(trend) + cut, draw: (width) => barChart(rows, width)});
}

function topicLabel(topic, width, attributes) {
  return svg(
    'text',
    {class: 'label', ...attributes},
    fitText(`${topic.id}  ${labelOf(topic)}`, width),
  );
}

/** One small chart a topic. */
function timePanels(trend, shown, width) {
  const columns = Math.min(shown.length, Math.max(1, Math.floor(width / 270)));
  const [pitchX, pitchY] = [Math.floor(width / columns), 170];
  const marks = shown.map((topic, i) =>
    svg(
      'a',
      {
        href: `#topic/${topic.id}`,
        transform: `translate(${(i % columns) * pitchX} ${Math.floor(i / columns) * pitchY})`,
      },
      topicLabel(topic, pitchX - 60, {x: 44, y: 16}),
      svg(
        'g',
        {transform: 'translate(0 20)'},
        timeChart(trend, topic, {width: pitchX - 12, height: pitchY - 36, small: true}).marks,
      ),
    ),
  );
  return {height: Math.ceil(shown.length / columns) * pitchY, marks};
}

/** Names above the columns of a grid: level if they fit, and otherwise slanted. */
function columnHeads(labels, left, pitch) {
  const widest = Math.min(textWidth(...labels), 130);
  const level = widest < pitch - 6;
  const height = level ? 22 : Math.round(0.72 * widest) + 20;
  const marks = labels.map((label, i) => {
    const x = left + (i + 0.5) * pitch;
    const transform = `translate(${x} ${height - 6}) rotate(${level ? 0 : -45})`;
    return svg('text', {class: level ? 'label middle' : 'label', transform}, fitText(label, 130));
  });
  return {height, marks};
}

/** A row a topic and a column a group. It is wider than its frame if it must be. */
function groupGrid(trend, shown, available) {
  const [left, right, pitchY] = [Math.min(230, Math.round(available * 0.45)), 80, 24];
  const pitchX = Math.max(
    24,
    Math.min(110, Math.floor((available - left - right) / trend.groups.length)),
  );
  const heads = columnHeads(
    trend.groups.map(({label}) => label),
    left,
    pitchX,
  );
  const table = shown.map((topic) => trend.shares(topic));
  const most = Math.max(1e-4, ...table.map((row) => Math.max(...row.map(({mean}) => mean))));
  const cell = (share, i) => {
    const x = left + i * pitchX;
    const box = {class: 'cell', x, y: 1, width: pitchX - 2, height: pitchY - 2, rx: 2};
    const strength = Math.sqrt(share.mean / most).toFixed(2);
    const points = Math.round(100 * share.mean);
    return [
      svg('rect', {...box, 'fill-opacity': strength}, svg('title', {}, shareTip(share))),
      points > 0 &&
        svg('text', {class: 'label middle inert', x: x + pitchX / 2 - 1, y: 16}, points),
    ];
  };
  const rows = shown.map((topic, row) =>
    svg(
      'g',
      {transform: `translate(0 ${heads.height + row * pitchY})`},
      svg('a', {href: `#topic/${topic.id}`}, topicLabel(topic, left - 10, {y: 16})),
      table[row].map(cell),
    ),
  );
  return {
    width: Math.max(available, left + trend.groups.length * pitchX + right),
    height: heads.height + shown.length * pitchY,
    marks: [heads.marks, rows],
  };
}

function shellWord(text) {
  return /^[\w.-]+$/.test(text) ? text : `'${text.replace(/'/g, "'\\''")}'`;
}

function trendsView(argument) {
  const [index, page = 0] = argument.split('/').map(Number);
  const trend = trends[index];
  const grid = trend && !trend.overTime;
  const topicsOnAPage = grid
    ? Math.max(10, Math.min(100, Math.floor(mostCells / trend.groups.length)))
    : 60;
  const shown = topics.slice(page * topicsOnAPage, (page + 1) * topicsOnAPage);
  const messages = data.warnings.map((text) =>
    html('p', {class: 'warning'}, text[0].toUpperCase() + text.slice(1), '.'),
  );
  const uncharted =
    data.uncharted.length > 0 &&
    html(
      'p',
      {class: 'note'},
      `Not charted, for too few or too many values: ${data.uncharted.join(', ')}.`,
    );
  if (!trend || !shown.length) return messages.length ? [messages, uncharted] : null;

  const pages = topics
    .filter(({id}) => id % topicsOnAPage === 0)
    .map(({id}) => `${id} to ${Math.min(id + topicsOnAPage, topics.length) - 1}`);
  const period = trend.overTime ? ` --period ${trend.period}` : '';
  return [
    messages,
    figure({
      title: `Topic shares by ${trend.label}`,
      file: `shares-by-${trend.column}`,
      controls: html(
        'div',
        {class: 'controls'},
        choice(
          'By',
          trends.map(({label}) => label),
          index,
          (i) => (location.hash = `trends/${i}`),
        ),
        pages.length > 1 &&
          choice('Topics', pages, page, (i) => (location.hash = `trends/${index}/${i}`)),
      ),
      note: [
        trendNote(trend),
        trend.overTime
          ? ' Each chart has its own scale.'
          : ' Cells are in per cent; point at one, or open a topic, for intervals.',
        ' For the numbers: ',
        html('code', {}, `polya export RUN shares --by ${shellWord(trend.column)}${period}`),
      ],
      draw: (width) => (trend.overTime ? timePanels : groupGrid)(trend, shown, width),
    }),
    uncharted,
  ];
}

// The kinds of chart. Each gives {height, marks} for a width in pixels.
/* global svg, percent, counted, textWidth, fitText */
/* exported scale, ticks, barChart, lineChart, timeChart, sparkline, hueStyle, shareTip */

function hueStyle(topic) {
  return `--hue:${topic.hue}`;
}

function scale([from, to], [start, end]) {
  return (value) =>
    Math.round(10 * (start + ((value - from) / (to - from || 1)) * (end - start))) / 10;
}

/** About `count` round numbers within a range. */
function ticks([from, to], count, smallestStep = 0) {
  const rough = Math.max((to - from) / Math.max(count, 1), smallestStep) || 1;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * [1, 2, 5, 10].find((factor) => factor * power >= rough);
  const values = [];
  for (let i = Math.ceil(from / step); i * step <= to + step * 1e-9; ++i) {
    values.push(Number((i * step).toPrecision(10)));
  }
  return values;
}

function pathThrough(points) {
  return `M${points.join('L')}`;
}

function shareTip({group, mean, lower, upper}) {
  const interval = Number.isNaN(lower) ? '' : ` (${percent(lower)} to ${percent(upper)})`;
  return `${group.label}: ${percent(mean)}${interval}, ${counted(group.documents, 'document')}`;
}

/** A row has label, value, text and style, and may have href, tip, behind, lower and upper. */
function barChart(rows, width) {
  const pitch = 23;
  const left = Math.round(
    Math.min(width * 0.42, Math.max(90, 12 + textWidth(...rows.map(({label}) => label)))),
  );
  const longest = (key) => Math.max(...rows.map((row) => row[key] || 0));
  const most = Math.max(
    longest('value'),
    longest('upper'),
    Math.min(longest('behind'), 1.5 * longest('value')),
  );
  const x = scale([0, most], [0, width - left - 54]);
  const bar = (kind, value) =>
    svg('rect', {class: kind, x: left, y: 4, width: x(value), height: 15, rx: 2});
  const marks = rows.map((row, i) =>
    svg(
      row.href ? 'a' : 'g',
      {href: row.href, style: row.style, transform: `translate(0 ${i * pitch})`},
      svg('title', {}, row.tip || row.label),
      svg('text', {class: 'label end', x: left - 8, y: 16}, fitText(row.label, left - 10)),
      row.behind > 0 && bar('behind', Math.min(row.behind, most)),
      row.behind > most && svg('text', {x: left + x(most) - 9, y: 15}, '›'),
      bar('solid', row.value),
      row.upper > 0 &&
        svg('path', {
          class: 'whisker',
          d: `M${left + x(row.lower)} 8v7m0 -3.5H${left + x(row.upper)}m0 -3.5v7`,
        }),
      svg('text', {class: 'end', x: width - 1, y: 16}, row.text),
    ),
  );
  return {height: rows.length * pitch + 2, marks};
}

/** The band round runs of points that have intervals. A lone one gets a narrow bar. */
function bandThrough(points, x, y) {
  const runs = [[]];
  for (const point of points) {
    if (point.upper >= 0) runs[runs.length - 1].push(point);
    else runs.push([]);
  }
  return runs
    .filter((run) => run.length)
    .map((run) => {
      const edge = (side) =>
        run.flatMap((point) =>
          (run.length > 1 ? [0] : [-2, 2]).map((offset) => [x(point.x) + offset, y(point[side])]),
        );
      return `${pathThrough([...edge('upper'), ...edge('lower').reverse()])}Z`;
    })
    .join('');
}

/** A point has x, y and tip, and may have lower and upper. A tick is [value, label]. */
function lineChart({points, xTicks, yRange, yFormat, caption, width, height}) {
  const left = 44;
  const bottom = height - 22;
  const x = scale([points[0].x, points[points.length - 1].x], [left + 8, width - 16]);
  const y = scale(yRange, [bottom, caption ? 28 : 8]);
  const spacing = (width - left) / points.length;
  const marks = [
    caption && svg('text', {y: 12}, caption),
    ticks(yRange, Math.max(4, height / 45)).map((value) => [
      svg('line', {class: 'grid', x1: left, x2: width, y1: y(value), y2: y(value)}),
      svg('text', {class: 'end', x: left - 6, y: y(value) + 4}, yFormat(value)),
    ]),
    xTicks.map(([value, label]) =>
      svg(
        'text',
        {class: 'middle', x: Math.min(x(value), width - 3.6 * label.length), y: height - 5},
        label,
      ),
    ),
    svg('path', {class: 'band', d: bandThrough(points, x, y)}),
    svg('path', {class: 'line', d: pathThrough(points.map((point) => [x(point.x), y(point.y)]))}),
    points
      .filter((point) => point.tip)
      .map((point) =>
        svg(
          'circle',
          {class: 'dot', cx: x(point.x), cy: y(point.y), r: spacing > 12 ? 2.8 : 1.5},
          svg('title', {}, point.tip),
        ),
      ),
  ];
  return {height, marks};
}

function timeTicks(trend, count) {
  const {groups} = trend;
  const span = [groups[0].time, groups[groups.length - 1].time];
  if (span[1] - span[0] >= 3) return ticks(span, count, 1).map((year) => [year, `${year}`]);
  const gap = (1.4 * (span[1] - span[0])) / count;
  const chosen = [];
  for (const {time, label} of groups) {
    if (!chosen.length || time - chosen[chosen.length - 1][0] >= gap) chosen.push([time, label]);
  }
  return chosen;
}

/** A topic's share over time. A `small` chart has no caption and no points to point at. */
function timeChart(trend, topic, {width, height, small}) {
  const shares = trend.shares(topic);
  const top = Math.max(1e-4, ...shares.map(({mean, upper}) => upper || mean));
  const points = shares.map((share) => ({
    x: share.group.time,
    y: share.mean,
    lower: share.lower,
    upper: share.upper,
    tip: (!small || shares.length === 1) && shareTip(share),
  }));
  const yFormat = (value) => `${Number((100 * value).toPrecision(3))}%`;
  const xTicks = timeTicks(trend, width / 55);
  const caption = !small && `Mean share of topic ${topic.id} by ${trend.label}`;
  const {marks} = lineChart({points, xTicks, yRange: [0, top], yFormat, caption, width, height});
  return {height, marks: svg('g', {style: hueStyle(topic)}, marks)};
}

function sparkline(trend, topic) {
  const [width, height] = [84, 26];
  const shares = trend.shares(topic);
  const x = scale([shares[0].group.time, shares[shares.length - 1].group.time], [1, width - 1]);
  const y = scale([0, Math.max(...shares.map(({mean}) => mean))], [height - 1, 2]);
  const line = pathThrough(shares.map(({group, mean}) => [x(group.time), y(mean)]));
  return svg(
    'svg',
    {class: 'chart', width, height, 'aria-hidden': true},
    svg('path', {class: 'band', d: `${line}V${height}H1Z`}),
    svg('path', {class: 'line thin', d: line}),
  );
}

// The topic map: one disc a topic, its area in proportion to the topic's share.
/* global svg, percent, fitText, topics, labelOf, relevance, rankedWords, scale, hueStyle, figure */
/* exported topicMap */

/** Moves overlapping discs apart, a little at a time, within the frame. */
function separate(discs, width, height) {
  const rounds = discs.length > 300 ? 60 : 200;
  for (let round = 0; round < rounds; ++round) {
    discs.sort((a, b) => a.x - a.room - (b.x - b.room));
    discs.forEach((a, i) => {
      for (let j = i + 1; j < discs.length && discs[j].x - discs[j].room < a.x + a.room; ++j) {
        const b = discs[j];
        const [dx, dy] = [b.x - a.x, b.y - a.y];
        const overlap = a.room + b.room - Math.sqrt(dx * dx + dy * dy);
        if (overlap <= 0) continue;
        const angle = Math.abs(dx) + Math.abs(dy) > 1e-6 ? Math.atan2(dy, dx) : 2.4 * j;
        const [moveX, moveY] = [(overlap / 2) * Math.cos(angle), (overlap / 2) * Math.sin(angle)];
        a.x -= moveX;
        a.y -= moveY;
        b.x += moveX;
        b.y += moveY;
      }
    });
    for (const disc of discs) {
      disc.x = Math.min(Math.max(disc.x, disc.room), width - disc.room);
      disc.y = Math.min(Math.max(disc.y, disc.room), height - disc.room);
    }
  }
}

/** Both axes have one scale, so that distances are not stretched. */
function placeDiscs(mapped, width, height) {
  const covered = mapped.length > 2 ? 0.27 : 0.12;
  const radius = ({share}) => Math.max(2, Math.sqrt((covered * share * width * height) / Math.PI));
  const margin = Math.max(...mapped.map(radius)) + 6;
  const ranges = [0, 1]
    .map((axis) => mapped.map(({place}) => place[axis]))
    .map((values) => [Math.min(...values), Math.max(...values)]);
  const sizes = [width, height];
  const zoom = Math.min(
    ...ranges.map(([from, to], axis) => (sizes[axis] - 2 * margin) / (to - from + 1e-9)),
  );
  const [x, y] = ranges.map(([from, to], axis) => {
    const half = ((to - from) * zoom) / 2;
    return scale([from, to], [sizes[axis] / 2 - half, sizes[axis] / 2 + half]);
  });
  const discs = mapped.map((topic) => ({
    topic,
    x: x(topic.place[0]),
    y: y(topic.place[1]),
    r: radius(topic),
    room: radius(topic) + 1.5,
  }));
  separate(discs, width, height);
  return discs.sort((a, b) => a.topic.id - b.topic.id);
}

/** The list beside the map has the same links, so the keyboard skips these. */
function drawDisc({topic, x, y, r}) {
  const telling = rankedWords(topic, relevance.last / 2)[0];
  const caption = topic.name || (telling ? telling.item.text : '');
  const worded = r >= 22;
  return svg(
    'a',
    {
      href: `#topic/${topic.id}`,
      style: hueStyle(topic),
      tabindex: -1,
      'data-topic': topic.id,
      transform: `translate(${x.toFixed(1)} ${y.toFixed(1)})`,
    },
    svg('title', {}, `${topic.id}: ${labelOf(topic)} (${percent(topic.share)})`),
    svg('circle', {class: 'disc', r: r.toFixed(1)}),
    r >= 8 &&
      svg(
        'text',
        {class: `ink middle ${r < 12 ? 'tiny' : 'strong'}`, y: worded ? -3 : r < 12 ? 3 : 4},
        topic.id,
      ),
    worded && svg('text', {class: 'ink middle', y: 12}, fitText(caption, 2 * r + 6)),
  );
}

function topicMap() {
  const mapped = topics.filter(({place}) => place);
  const missing =
    mapped.length < topics.length ? ` The ${mapped.length} largest topics are shown.` : '';
  return figure({
    title: 'Topic map',
    file: 'topic-map',
    note:
      'Topics with similar words lie close together, and area is share. Classical scaling of ' +
      `Jensen–Shannon distances; discs that would overlap are moved apart.${missing}`,
    draw: (width) => {
      const height = Math.round(width * (mapped.length > 30 ? 1.1 : 0.9));
      return {height, marks: placeDiscs(mapped, width, height).map(drawDisc)};
    },
  });
}

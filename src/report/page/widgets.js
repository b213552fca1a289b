// Small parts that several views use.
/* global html, whole, labelOf, hueStyle */
/* exported badge, topicLink, wordHref, flagsOf, meter, card, factList, choice, pagedList */

const flagMeanings = {
  tiny: 'It has too few tokens to mean anything.',
  background: 'It is much like the corpus as a whole.',
  incoherent: 'Its top words seldom occur together.',
  duplicate: 'A larger topic has nearly the same words.',
};

function badge(topic) {
  return html('span', {class: 'badge', style: hueStyle(topic)}, topic.id);
}

function topicLink(topic, extra) {
  return html(
    'a',
    {class: 'topic-link', href: `#topic/${topic.id}`},
    badge(topic),
    html('bdi', {'data-label': topic.id}, labelOf(topic)),
    extra && html('span', {class: 'muted amount'}, extra),
  );
}

function wordHref(text) {
  return `#word/${encodeURIComponent(text)}`;
}

function flagsOf(topic) {
  return topic.flags.map((flag) =>
    html('span', {class: 'flag', title: flagMeanings[flag.split(' ')[0]]}, flag),
  );
}

/** One strip with a part for each {item: topic, value: fraction}. */
function meter(parts, styleOf = hueStyle) {
  return html(
    'span',
    {class: 'meter', 'aria-hidden': true},
    parts.map(({item, value}) => html('span', {style: `${styleOf(item)};width:${100 * value}%`})),
  );
}

function card(title, ...children) {
  return html('section', {class: 'card'}, html('h3', {}, title), children);
}

function factList(facts) {
  return html(
    'dl',
    {class: 'facts'},
    facts.map(([label, value]) => [
      html('dt', {dir: 'auto'}, label),
      html('dd', {}, html('bdi', {}, value)),
    ]),
  );
}

function choice(label, names, selected, onChange) {
  const select = html(
    'select',
    {onchange: () => onChange(select.selectedIndex)},
    names.map((name, i) => html('option', {selected: i === selected}, name)),
  );
  return html('label', {class: 'choice muted'}, label, select);
}

/** A list that draws its items a page at a time, so that a long one stays quick. */
function pagedList(className, items, draw, pageSize) {
  const list = html('ul', {class: className});
  const more = html('button', {class: 'more'});
  const showPage = () => {
    const page = items.slice(list.children.length, list.children.length + pageSize).map(draw);
    list.append(...page);
    more.textContent = `Show more (${whole(items.length - list.children.length)} left)`;
    more.hidden = list.children.length === items.length;
    return page;
  };
  more.addEventListener('click', () => showPage()[0].querySelector('a').focus());
  showPage();
  return html('div', {}, list, more);
}

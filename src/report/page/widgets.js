// Small parts that several views use.
/* global html, whole, relevance, labelOf, hueStyle */
/* exported badge, topicLink, wordHref, flagsOf, meter, card, factList, choice, pagedList */
/* exported relevanceSlider */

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

/** Ranks by λ ln φ + (1 − λ) ln(φ / p(w)), here and wherever else the page shows top words. */
function relevanceSlider(onChange) {
  const shown = html('output');
  const slider = html('input', {
    type: 'range',
    id: 'relevance',
    max: relevance.last,
    value: relevance.step,
  });
  const read = () => {
    relevance.step = slider.valueAsNumber;
    shown.textContent = `λ = ${(relevance.step / relevance.last).toFixed(1)}`;
    slider.setAttribute('aria-valuetext', shown.textContent);
  };
  read();
  slider.addEventListener('input', read);
  slider.addEventListener('input', onChange);
  const label = html('label', {for: 'relevance'}, 'Relevance ', shown);
  return html(
    'div',
    {class: 'slider muted'},
    label,
    html('span', {}, 'distinctive'),
    slider,
    html('span', {}, 'frequent'),
  );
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

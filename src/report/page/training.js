// How the model was made.
/* global html, whole, data, figure, lineChart, ticks, card, factList */
/* exported trainingView */

function trainingCurve() {
  const points = data.curve.map(([x, y]) => ({x, y, tip: `Sweep ${x}: ${y.toFixed(4)}`}));
  const values = points.map(({y}) => y).sort((a, b) => a - b);
  const yRange = [values[0] - 0.01, values[values.length - 1] + 0.01];
  const sweeps = [points[0].x, points[points.length - 1].x];
  return figure({
    title: 'Training curve',
    file: 'training-curve',
    note:
      'Unless the priors are fixed, the early sweeps are a warm-up, so judge the end of the ' +
      'curve. It is a training figure: compare models by held-out perplexity.',
    draw: (width) => {
      const xTicks = ticks(sweeps, width / 80, 1).map((sweep) => [sweep, whole(sweep)]);
      return lineChart({
        points,
        xTicks,
        yRange,
        yFormat: String,
        caption: 'ln p(w,z) per token by sweep',
        width,
        height: 300,
      });
    },
  });
}

function trainingView() {
  return html(
    'div',
    {class: 'columns'},
    html(
      'div',
      {class: 'stack'},
      data.curve.length > 0 && trainingCurve(),
      data.command && card('To reproduce it', html('pre', {}, data.command)),
    ),
    html(
      'div',
      {class: 'stack'},
      card('Model', factList(data.facts)),
      data.settings.length > 0 && card('Settings', factList(data.settings)),
    ),
  );
}

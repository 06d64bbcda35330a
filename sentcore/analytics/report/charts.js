"use strict";

const colour = (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);

/** Every period from the first to the last, so that one without documents shows as a gap. */
function periods(first, last, every) {
  const all = [];
  for (const day = new Date(first); day <= new Date(last); ) {
    all.push(day.toISOString().slice(0, 10));
    if (every === "month") day.setUTCMonth(day.getUTCMonth() + 1);
    else day.setUTCDate(day.getUTCDate() + (every === "week" ? 7 : 1));
  }
  return all;
}

function drawChart(canvas, report, datasets, scales, plugins) {
  const { every, volume } = report;
  const labels = periods(volume[0][every], volume.at(-1)[every], every);
  const x = { stacked: true, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } };
  Chart.getChart(canvas)?.destroy();
  return new Chart(canvas, {
    type: "bar",
    data: {
      labels: labels.map((day) => (every === "month" ? day.slice(0, 7) : day)),
      datasets: datasets.map(({ values, ...style }) => ({
        data: labels.map((day) => values.get(day) ?? null),
        ...style,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: { x, ...scales },
      plugins: { legend: { align: "end", labels: { boxWidth: 10, boxHeight: 10 } }, ...plugins },
    },
  });
}

function drawVolume(canvas, report) {
  const datasets = ["negative", "neutral", "positive"].map((polarity) => ({
    label: polarity,
    backgroundColor: colour(polarity),
    maxBarThickness: 48,
    values: new Map(report.volume.map((row) => [row[report.every], row[`${polarity}_documents`]])),
  }));
  drawChart(canvas, report, datasets, { y: { stacked: true, ticks: { precision: 0 } } });
}

/** `trend` holds [period, score, low, high, documents]. */
function drawTrend(canvas, report, trend) {
  const values = (pick) => new Map(trend.map(([period, ...figures]) => [period, pick(figures)]));
  const ink = colour("ink");
  const datasets = [
    { type: "line", label: "score", values: values(([score]) => score), borderColor: ink, backgroundColor: ink, borderWidth: 1.5, pointRadius: 2, yAxisID: "y" },
    { label: "95% interval", values: values(([, low, high]) => [low, high]), backgroundColor: `${colour("positive")}30`, maxBarThickness: 18, yAxisID: "y" },
    { label: "documents", values: values((figures) => figures[3]), backgroundColor: colour("neutral"), maxBarThickness: 18, yAxisID: "documents" },
  ];
  const zeroLine = ({ tick }) => colour(tick?.value === 0 ? "quiet" : "line");
  const scales = {
    documents: { stack: "panes", stackWeight: 1, min: 0, grid: { display: false }, ticks: { precision: 0, maxTicksLimit: 2 } },
    y: { stack: "panes", stackWeight: 5, min: -1, max: 1, offset: true, grid: { color: zeroLine }, ticks: { stepSize: 0.5 } },
  };
  drawChart(canvas, report, datasets, scales, { tooltip: { filter: ({ raw }) => raw !== null } });
}

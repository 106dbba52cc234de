// Draws a figure with Plotly.react, so that a redraw keeps the zoom, and reports zooms and clicks.

function loadPlotly() {
  window.rockdashPlotly ??= new Promise((resolve, reject) => {
    const script = document.createElement("script");
    script.src = "/rockdash/plotly.min.js";
    script.onload = () => resolve(window.Plotly);
    script.onerror = reject;
    document.head.append(script);
  });
  return window.rockdashPlotly;
}

function followTheme(figure, element) {
  const style = getComputedStyle(element);
  const theme = (name) => style.getPropertyValue(`--st-${name}`).trim();
  const font = { color: theme("text-color"), family: theme("font") };
  figure.layout.font = { ...figure.layout.font, ...font };
  figure.layout.hoverlabel = { ...figure.layout.hoverlabel, font, bgcolor: theme("background-color") };
  figure.layout.paper_bgcolor = theme("background-color"); // so that a saved image is readable anywhere
}

function listen(Plotly, plot) {
  const report = (name, value) => plot.component.setTriggerValue(name, value);
  plot.on("plotly_relayout", (change) => {
    if (plot.component.data.zooms && Object.keys(change).some((key) => key.startsWith("xaxis.range"))) {
      report("zoom", { range: [...plot.layout.xaxis.range] });
    }
  });
  plot.on("plotly_doubleclick", () => plot.component.data.zooms && report("zoom", { range: null }));
  plot.on("plotly_click", ({ points: [point] }) => {
    if (plot.component.data.clicks) report("click", { x: point.x, y: point.y });
  });
  plot.observer = new ResizeObserver(() => {
    if (plot.clientWidth && plot.clientWidth !== plot.drawnWidth) {
      plot.drawnWidth = plot.clientWidth;
      Plotly.Plots.resize(plot);
    }
  });
  plot.observer.observe(plot);
}

export default function (component) {
  const { parentElement, data } = component;
  let plot = parentElement.querySelector(".rockdash-chart");
  if (!plot) {
    plot = parentElement.appendChild(document.createElement("div"));
    plot.className = "rockdash-chart";
    plot.scrolledTo = data.scrollTo;
  }
  plot.component = component;
  plot.style.height = `${data.height}px`;
  loadPlotly().then(async (Plotly) => {
    if (plot.component !== component || !plot.isConnected) return; // a newer figure is on its way
    const figure = JSON.parse(data.figure);
    followTheme(figure, plot);
    plot.drawnWidth = plot.clientWidth;
    await Plotly.react(plot, figure);
    if (!plot.observer) listen(Plotly, plot);
    if (plot.scrolledTo !== data.scrollTo) plot.scrollIntoView({ behavior: "smooth", block: "center" });
    plot.scrolledTo = data.scrollTo;
    plot.dataset.draws = Number(plot.dataset.draws ?? 0) + 1;
  });
  return () => {
    plot.observer?.disconnect();
    window.Plotly?.purge(plot);
  };
}

// Draws a figure with Plotly.react, so that a redraw keeps the zoom, and reports zooms and clicks.

const DOUBLE_CLICK = 350; // ms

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
      plot.drawing = null;
      report("zoom", { range: [...plot.layout.xaxis.range] });
    }
  });
  // Plotly reports clicks on points only, so the place is worked out from the pointer.
  plot.addEventListener("pointerdown", (press) => {
    const area = plot.querySelector(".nsewdrag")?.getBoundingClientRect(); // the first panel spans them all
    if (press.button === 0 && press.target.closest(".nsewdrag")) {
      addEventListener("pointerup", (event) => released(event, press, area), { once: true });
    }
  });
  function released(event, press, area) {
    clearTimeout(plot.clickTimer);
    if (Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > 4) return;
    const along = ({ range: [from, to] }, share) => from + share * (to - from);
    const place = {
      x: along(plot.layout.xaxis, (event.clientX - area.left) / area.width),
      y: along(plot.layout.yaxis, (area.bottom - event.clientY) / area.height),
    };
    const { zooms, clicks } = plot.component.data;
    const double = event.timeStamp - plot.clickedAt < DOUBLE_CLICK;
    plot.clickedAt = event.timeStamp;
    if (double && zooms) report("zoom", { range: null });
    else if (clicks) plot.clickTimer = setTimeout(() => report("click", place), zooms ? DOUBLE_CLICK : 0);
  }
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
    const drawing = data.figure + getComputedStyle(plot).color;
    if (plot.drawing !== drawing) {
      const figure = JSON.parse(data.figure);
      figure.layout.shapes = data.shapes;
      const { filename } = figure.config.toImageButtonOptions;
      const click = (chart) => Plotly.downloadImage(chart, { format: "svg", filename });
      figure.config.modeBarButtonsToAdd = plot.buttons ??= [
        { name: "svg", title: figure.config.svgTitle, icon: Plotly.Icons.disk, click },
      ];
      followTheme(figure, plot);
      Object.assign(plot, { drawing, drawnWidth: plot.clientWidth });
      await Plotly.react(plot, figure);
    } else if (data.shapes.length) {
      await Plotly.relayout(plot, { shapes: data.shapes }); // a slider has moved, which leaves the traces alone
    }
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

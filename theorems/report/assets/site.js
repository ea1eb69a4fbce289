// Draws each figure at the width of the screen. A slider only chooses among frames that the run computed.
async function enliven(figure) {
  const { chart, slider, values, notes } = JSON.parse(figure.querySelector("script").textContent);
  const box = figure.querySelector(".chart");
  const input = figure.querySelector("input");
  const position = () => (input ? input.valueAsNumber : 0);
  let view, drawnWidth;

  async function embed(element, changes) {
    const params = [{ name: "frame", value: position() }];
    const options = { renderer: "svg", actions: false, defaultStyle: false, tooltip: false };
    return (await vegaEmbed(element, structuredClone({ ...chart, params, ...changes }), options)).view;
  }

  async function draw() {
    // Text in the figure follows the size of the page's text, so that it grows on a projector.
    const width = Math.round((box.clientWidth * 17) / parseFloat(getComputedStyle(box).fontSize));
    if (width === drawnWidth) return;
    drawnWidth = width;
    const legend = { ...chart.config.legend, columns: width < 600 ? 1 : chart.config.legend.columns };
    const height = width < 600 ? 300 + 20 * chart.usermeta.labels : chart.height;
    view?.finalize();
    view = await embed(box, { width, height, config: { ...chart.config, legend } });
  }

  function describe() {
    figure.querySelector("output").textContent = values[position()];
    figure.querySelector(".note").textContent = notes[position()];
    input.setAttribute("aria-valuetext", values[position()]);
  }

  await draw();
  addEventListener("resize", draw);
  if (!input) return;
  describe();
  input.parentElement.hidden = false;
  input.addEventListener("input", async () => {
    describe();
    await view.signal("frame", position()).runAsync();
  });

  const link = figure.querySelector(".save");
  link.addEventListener("click", async (event) => {
    event.preventDefault();
    const title = { text: `${slider} = ${values[position()]}`, fontSize: 15, fontWeight: "normal" };
    const svg = await (await embed(document.createElement("div"), { title })).toSVG();
    const download = document.createElement("a");
    download.href = URL.createObjectURL(new Blob([svg], { type: "image/svg+xml" }));
    download.download = link.getAttribute("href").split("/").pop();
    download.click();
  });
}

document.querySelectorAll("figure").forEach(async (figure) => {
  await enliven(figure);
  figure.dataset.drawn = "";
});

// A formula or table that is wider than its place says so, until it is scrolled to its end.
function markIfCut(box) {
  const isWide = box.scrollWidth > box.clientWidth + 2;
  box.classList.toggle("cut", isWide && box.scrollLeft + box.clientWidth < box.scrollWidth - 2);
  if (isWide) box.tabIndex = 0;
}
const boxes = document.querySelectorAll(".formula, .notation dt, .scroll, .matrix, .given li");
const resized = new ResizeObserver((changes) => changes.forEach(({ target }) => markIfCut(target)));
document.fonts.ready.then(() => {
  for (const box of boxes) {
    resized.observe(box);
    box.addEventListener("scroll", () => markIfCut(box), { passive: true });
  }
});

// Paper can be neither unfolded nor scrolled: all is opened, and what is too wide shrinks alone.
addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open], .code)");
  folded.forEach((details) => (details.open = true));
  const wide = [...document.querySelectorAll(".formula > math, dt > math, .scroll > table")];
  const ems = wide.map((item) => item.getBoundingClientRect().width / parseFloat(getComputedStyle(item).fontSize));
  wide.forEach((item, k) => ems[k] > 25 && item.style.setProperty("--ems", ems[k]));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});

// Searches SEARCH_INDEX as the reader types. finding.py makes the index, and folds words in the same way.
{
  const form = document.querySelector("form.search");
  const input = form.querySelector("input");
  const [list, status] = [form.querySelector("ul"), form.querySelector("[role=status]")];
  const fold = (text) =>
    text.normalize("NFKC").toLowerCase().replaceAll("z", "s").replaceAll("our", "or").replace(/[-–‐・]/g, "");
  const has = (text, word) => (/^\d+\.\d+$/.test(word) ? text.split(" ") : text).includes(word);

  function search() {
    const words = fold(input.value).split(/\s+/).filter(Boolean);
    const within = (text) => words.length > 0 && words.every((word) => has(text, word));
    const named = SEARCH_INDEX.filter(([, , names]) => within(names));
    const described = SEARCH_INDEX.filter(([, , names, text]) => within(`${names} ${text}`));
    const items = [...new Set([...named, ...described])].map(([href, textContent]) => {
      const item = document.createElement("li");
      item.append(Object.assign(document.createElement("a"), { href, textContent }));
      return item;
    });
    list.replaceChildren(...items);
    status.textContent = words.length > 0 && items.length === 0 ? form.dataset.nothing : "";
  }

  input.addEventListener("input", search);
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    list.querySelector("a")?.click();
  });
  form.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    const stops = [input, ...list.querySelectorAll("a")];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      stops[stops.indexOf(document.activeElement) + step]?.focus();
    } else if (event.key === "Escape") {
      input.value = "";
      input.focus();
      search();
    }
  });
  form.hidden = false;
}

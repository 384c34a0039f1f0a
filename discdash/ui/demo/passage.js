// The user's text only ever becomes text nodes.
const span = (className, textContent = "") =>
  Object.assign(document.createElement("span"), { className, textContent });

function gapOf(pieces) {
  const gap = span("");
  for (const [text, reason] of pieces) {
    if (reason) {
      gap.append(Object.assign(span("demo-left-out", text), { title: `Left out: ${reason}` }));
    } else {
      const [first, ...paragraphs] = text.split("\n\n");
      gap.append(first, ...paragraphs.flatMap((each) => [span("demo-break"), each]));
    }
  }
  return gap;
}

function draw(box, data, select) {
  const button = (item, className) => {
    const mark = Object.assign(span(className), { role: "button", tabIndex: 0 });
    mark.dataset.item = item.id;
    mark.style.setProperty("--colour", item.colour);
    mark.onclick = () => select(item.id);
    mark.onkeydown = (event) => {
      if (event.key !== "Enter" && event.key !== " ") return;
      event.preventDefault();
      mark.click();
    };
    return mark;
  };
  const chips = new Map();
  const owners = new Map();
  // A rejected candidate gives way to whatever it overlaps.
  for (const item of [...data.items].sort((one, other) => one.faint - other.faint)) {
    if (!item.runs.length) {
      const chip = button(item, item.faint ? "dd-chip dd-muted" : "dd-chip");
      if (item.fitting) chip.append(span("demo-fitting", item.fitting));
      chip.append(item.verdict);
      chips.set(item.position, [...(chips.get(item.position) ?? []), chip]);
    }
    item.runs.forEach(([start, end], part) => {
      const words = Array.from({ length: end - start }, (_, at) => start + at);
      if (words.some((at) => owners.has(at))) return;
      const mark = button(item, item.faint ? "dd-mark dd-faint" : "dd-mark");
      const tag = item.faint || part ? null : span("dd-tag", item.verdict);
      words.forEach((at) => owners.set(at, { mark, start, end, tag }));
    });
  }
  box.replaceChildren();
  data.words.forEach(([text, isHeading], at) => {
    const space = gapOf(data.gaps[at]);
    const word = span(isHeading ? "demo-heading" : "", text);
    space.dataset.gap = word.dataset.word = at;
    const owner = owners.get(at);
    if (owner && at > owner.start) owner.mark.append(space);
    else box.append(space, ...(chips.get(at) ?? []), ...(owner ? [owner.mark] : []));
    (owner?.mark ?? box).append(word);
    if (owner?.tag && at === owner.end - 1) owner.mark.append(owner.tag);
  });
  box.append(gapOf(data.gaps.at(-1)));
}

function light(box, item) {
  const role = (at, reach) =>
    (item?.arguments ?? []).findIndex((runs) => runs.some(([a, b]) => a + reach <= at && at < b));
  for (const part of box.querySelectorAll("[data-word], [data-gap]")) {
    const found = part.dataset.word ? role(+part.dataset.word, 0) : role(+part.dataset.gap, 1);
    part.classList.toggle("dd-arg1", found === 0);
    part.classList.toggle("dd-arg2", found === 1);
  }
  for (const mark of box.querySelectorAll("[data-item]")) {
    mark.ariaPressed = mark.dataset.item === item?.id;
  }
  // Only the box scrolls: the page stays where the user put it.
  const top = box.querySelector("[aria-pressed=true]")?.offsetTop ?? box.scrollTop;
  if (top < box.scrollTop || top > box.scrollTop + box.clientHeight - 30) {
    box.scrollTop = top - box.clientHeight / 2;
  }
}

export default function ({ data, parentElement, setTriggerValue }) {
  const box = parentElement.querySelector(".demo-text");
  const find = (id) => data.items.find((item) => item.id === id);
  box.select = (id) => {
    light(box, find(id));
    setTriggerValue("picked", { analysis: data.analysis, id });
  };
  const content = `${data.analysis} ${data.items.length}`;
  if (box.dataset.content !== content) draw(box, data, (id) => box.select(id));
  box.dataset.content = content;
  light(box, find(data.selected));
}

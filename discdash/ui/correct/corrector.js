// A decision shows at once, and waits in the outbox until the server has acknowledged it.
// The user's text only ever becomes text nodes.
const OFFERED = 5;
const RESEND_MILLISECONDS = 2500;
const KEYS = {
  check: {
    enter: "confirm", a: "accept", x: "reject", s: "senses", e: "adjust", u: "undo", c: "clear", d: "direction",
    arrowright: "next", j: "next", arrowleft: "previous", k: "previous",
  },
  senses: { enter: "choose", escape: "cancel", s: "cancel", arrowdown: "down", arrowup: "up", arrowleft: "back", arrowright: "on" },
  adjust: { enter: "save", escape: "cancel", w: "swap", arrowdown: "nextEdge", arrowup: "previousEdge", arrowleft: "left", arrowright: "right" },
};

// It outlasts the component, which Streamlit may draw anew.
const me = (window.discdashCorrector ??= { client: `${Math.random()}`, number: 0, outbox: [] });

const make = (tag, className, textContent = "") =>
  Object.assign(document.createElement(tag), { className, textContent });
const range = (start, end) => Array.from({ length: Math.max(end - start, 0) }, (_, at) => start + at);
const tokensOf = (runs) => runs.flatMap(([start, end]) => range(start, end));
const shortName = (sense) => sense.split(".").at(-1);

const current = () => me.data.items[me.cursor - me.data.first];
const passage = () => me.data.passages[current().passage];
const isMark = (at) => !/[\p{L}\p{N}]/u.test(passage().words[at - passage().first]?.[1] ?? "");

function stateOf(item) {
  const waiting = me.outbox.findLast(
    (each) => each.corpus === me.data.corpus && each.document === item.document && each.spot === item.spot,
  );
  return waiting ? waiting.state : item.state;
}

const readingOf = (item) => stateOf(item) ?? item.proposal;

function sensesOf(item) {
  const rank = (sense) => item.shares[sense] ?? (sense === item.proposal.sense ? 1 : 0);
  const all = Object.keys(me.data.senses);
  if (me.mode === "senses") return all;
  const likeliest = all.toSorted((one, other) => rank(other) - rank(one)).slice(0, OFFERED);
  const { sense } = readingOf(item);
  return !sense || likeliest.includes(sense) ? likeliest : [...likeliest.slice(0, -1), sense];
}

function send() {
  me.sentAt = Date.now();
  me.trigger("sent", { client: me.client, actions: me.outbox, list: me.data.list, cursor: me.cursor, at: me.sentAt });
}

// An undo names the step that it takes back, so that it cannot touch another tab's decision.
function record({ document, text, spot }, state, undoes) {
  me.outbox = [...me.outbox, { number: ++me.number, corpus: me.data.corpus, document, text, spot, state, undoes }];
}

function go(cursor) {
  me.cursor = Math.min(Math.max(cursor, 0), me.data.total - 1);
  me.mode = "check";
}

function decide(change, advance = true) {
  const item = current();
  const state = change && { ...readingOf(item), ...change };
  if (state?.holds && !state.sense) return ACTIONS.senses();
  if (state && !state.fine.startsWith(`${state.sense}.`)) {
    state.fine = state.sense === item.proposal.sense ? item.proposal.fine : "";
  }
  me.history.push({ item, cursor: me.cursor, before: stateOf(item), number: me.number + 1 });
  record(item, state);
  me.last = `${me.cursor + 1}: ${!state ? "unchecked" : state.holds ? shortName(state.sense) : "no relation"}`;
  if (advance && me.cursor === me.data.total - 1) me.last += ". That was the last of this list.";
  go(me.cursor + (advance ? 1 : 0));
}

// An argument takes words from the other one, but never the connective's, and never all of them.
function moveEdge(to) {
  const [role, isEnd] = [me.edge >> 1, me.edge & 1];
  const [own, other] = [me.roles[role], me.roles[1 - role]];
  const { first, words } = passage();
  if (to < first || to >= first + words.length) return;
  // An edge that passes the opposite one starts the argument afresh, at that word.
  const kept = own.filter((at) => (isEnd ? at < to : at > to));
  const added = isEnd ? range(own.at(-1) + 1, to) : range(to + 1, own[0]);
  const moved = [...kept, ...added, to]
    .filter((at) => own.includes(at) || !current().tokens.includes(at))
    .sort((one, two) => one - two);
  const rest = other.filter((at) => !moved.includes(at));
  if (moved.length && rest.length) me.roles = role ? [rest, moved] : [moved, rest];
}

function stepEdge(step, far) {
  const isEnd = me.edge & 1;
  let to = me.roles[me.edge >> 1].at(isEnd ? -1 : 0) + step;
  while (current().tokens.includes(to) || (far && !isMark(isEnd ? to + 1 : to - 1))) to += step;
  moveEdge(to);
}

function moveChoice(step) {
  const count = sensesOf(current()).length;
  me.choice = (me.choice + step + count) % count;
}

const ACTIONS = {
  confirm: () => decide({}),
  accept: () => decide({ holds: true }),
  reject: () => decide({ holds: false }),
  clear: () => stateOf(current()) && decide(null, false),
  next: () => go(me.cursor + 1),
  previous: () => go(me.cursor - 1),
  cancel: () => go(me.cursor),
  undo() {
    const step = me.history.pop();
    if (!step) return;
    record(step.item, step.before, step.number);
    me.last = `${step.cursor + 1}: undone`;
    go(step.cursor);
  },
  direction() {
    const { sense, fine } = readingOf(current());
    const finer = me.data.finer[sense] ?? [];
    if (finer.length) decide({ holds: true, fine: finer[(finer.indexOf(fine) + 1) % finer.length] }, false);
  },
  senses() {
    me.mode = "senses";
    me.choice = Math.max(sensesOf(current()).indexOf(readingOf(current()).sense), 0);
  },
  choose: () => decide({ holds: true, sense: sensesOf(current())[me.choice] }),
  down: () => moveChoice(2),
  up: () => moveChoice(-2),
  on: () => moveChoice(1),
  back: () => moveChoice(-1),
  adjust: () => Object.assign(me, { mode: "adjust", edge: 0, roles: readingOf(current()).roles.map(tokensOf) }),
  nextEdge: () => (me.edge = (me.edge + 1) % 4),
  previousEdge: () => (me.edge = (me.edge + 3) % 4),
  left: (far) => stepEdge(-1, far),
  right: (far) => stepEdge(1, far),
  swap: () => me.roles.reverse(),
  save() {
    const sense = readingOf(current()).sense || sensesOf(current())[0];
    decide({ holds: true, sense, roles: me.roles.map((each) => each.map((at) => [at, at + 1])) }, false);
  },
};

function act(action) {
  // While the next batch is on its way, a key would judge what the user has not seen.
  if (!current()) return;
  const number = me.number;
  action();
  if (me.number !== number || !current()) send();
  draw();
}

function drawText(box) {
  const item = current();
  const { first, words } = passage();
  const roles = me.mode === "adjust" ? me.roles : readingOf(item).roles.map(tokensOf);
  const roleAt = new Map(roles.flatMap((tokens, role) => tokens.map((at) => [at, `dd-role-${role + 1}`])));
  const nodes = words.map(([gap, form], index) => {
    const at = first + index;
    const word = make("span", roleAt.get(at) ?? "", form);
    word.dataset.token = at;
    const joined = roleAt.get(at) === roleAt.get(at - 1) ? (roleAt.get(at) ?? "") : "";
    return [gap === "\n" ? make("span", "fix-break") : make("span", joined, index ? gap : ""), word];
  });
  me.data.items.forEach((each, index) => {
    if (each.passage !== item.passage) return;
    const { holds, sense } = readingOf(each);
    const marks = each.tokens.map((at) => nodes[at - first].at(-1));
    if (!marks.length) {
      marks.push(make("span", "dd-chip", holds ? shortName(sense) : "none"));
      nodes[each.position - first].splice(1, 0, marks[0]);
    }
    for (const mark of marks.filter((one) => each === item || !one.dataset.cursor)) {
      mark.dataset.cursor = me.data.first + index;
      mark.style.setProperty("--colour", holds ? me.data.senses[sense] : "#8a909c");
      mark.classList.add("fix-spot");
      mark.classList.toggle("fix-none", !holds);
      mark.classList.toggle("fix-checked", Boolean(stateOf(each)) && mark === marks.at(-1));
      mark.classList.toggle("fix-current", each === item);
    }
  });
  let focus;
  if (me.mode === "adjust") {
    focus = nodes[roles[me.edge >> 1].at(me.edge & 1 ? -1 : 0) - first].at(-1);
    focus.classList.add(me.edge & 1 ? "fix-end" : "fix-start");
  }
  const scrolled = box.scrollTop;
  box.replaceChildren(...nodes.flat());
  // Only the box scrolls, and only for a new spot or an edge that would be out of sight.
  const top = (focus ?? box.querySelector(".fix-current")).offsetTop;
  const isHidden = top < scrolled + 20 || top > scrolled + box.clientHeight - 40;
  const moves = focus ? isHidden : me.drawn !== me.cursor;
  box.scrollTop = moves ? top - box.clientHeight / 2 : scrolled;
  me.drawn = me.cursor;
}

function drawSenses(box) {
  const [item, isAll] = [current(), me.mode === "senses"];
  const { holds, sense: chosen } = readingOf(item);
  box.classList.toggle("fix-many", isAll);
  box.replaceChildren(
    ...sensesOf(item).map((sense, at) => {
      const button = make("button", "");
      const share = sense in item.shares && !isAll ? `${Math.round(100 * item.shares[sense])}%` : "";
      button.append(make("kbd", "", isAll ? "" : at + 1), isAll ? shortName(sense) : sense, make("small", "", share));
      Object.assign(button, { title: sense, ariaPressed: isAll ? at === me.choice : holds && sense === chosen });
      button.dataset.sense = sense;
      button.style.setProperty("--colour", me.data.senses[sense]);
      return button;
    }),
  );
}

function statusOf(item) {
  const [state, { proposal }] = [stateOf(item), item];
  if (!state) return "not checked";
  if (!state.holds) return "✓ no relation";
  // The proposal may be another model's than the one that was accepted, with other punctuation.
  const words = ({ roles }) => JSON.stringify(roles.map((runs) => tokensOf(runs).filter((at) => !isMark(at))));
  const sense = (state.fine || state.sense).split(".").slice(1).join(", ") || state.sense;
  return `✓ ${sense}${words(state) === words(proposal) ? "" : "; the model has other arguments"}`;
}

function draw() {
  const { root } = me;
  const part = (name) => root.querySelector(`[data-part=${name}]`);
  const button = (name) => root.querySelector(`[data-do=${name}]`);
  const item = current();
  part("saving").textContent = me.outbox.length ? "Saving…" : me.number ? "Saved" : "";
  root.classList.toggle("fix-waiting", !item);
  if (!item) return;
  root.dataset.mode = me.mode;
  for (const each of root.querySelectorAll("[data-in]")) each.hidden = !each.dataset.in.includes(me.mode);
  for (const each of root.querySelectorAll("[data-edge]")) each.ariaPressed = +each.dataset.edge === me.edge;
  const place = `${(me.cursor + 1).toLocaleString("en")} of ${me.data.total.toLocaleString("en")}`;
  const texts = { ...item, place, status: statusOf(item), last: me.last };
  for (const name of ["place", "document", "title", "answer", "status", "last"]) part(name).textContent = texts[name];
  for (const [name, key, holds] of [["accept", "A", true], ["reject", "X", false]]) {
    const isDefault = readingOf(item).holds === holds;
    button(name).classList.toggle("fix-main", isDefault);
    button(name).firstChild.textContent = isDefault ? `${key} or Enter` : key;
  }
  button("undo").disabled = !me.history.length;
  button("direction").disabled = !me.data.finer[readingOf(item).sense]?.length;
  button("clear").disabled = !stateOf(item);
  drawSenses(part("senses"));
  drawText(part("text"));
}

function onClick(event) {
  const target = event.target.closest("[data-do], [data-sense], [data-edge], [data-cursor], [data-token]");
  if (!target) return;
  const { do: name, sense, edge, cursor, token } = target.dataset;
  if (event.detail) me.root.focus({ preventScroll: true }); // so that Enter does not press it again
  // The second click of two would judge the next spot, unseen.
  if (event.detail > 1 && (sense || ["accept", "reject", "save"].includes(name))) return;
  if (name) act(ACTIONS[name]);
  else if (sense) act(() => decide({ holds: true, sense }));
  else if (edge) act(() => (me.edge = +edge));
  else if (me.mode === "adjust" && token) act(() => moveEdge(+token));
  else if (me.mode !== "adjust" && cursor) act(() => go(+cursor));
}

function onKey(event) {
  const key = event.key?.toLowerCase();
  const control = event.target.closest?.("input, textarea, select, button, a, summary, canvas, [role=dialog]");
  if (!me.root.isConnected || !current() || (control && (!me.root.contains(control) || key === "enter"))) return;
  const isCommand = event.ctrlKey || event.metaKey || event.altKey;
  const name = isCommand ? key === "z" && me.mode === "check" && "undo" : KEYS[me.mode][key];
  const sense = !isCommand && me.mode === "check" && /^[1-9]$/.test(key) && sensesOf(current())[key - 1];
  if (!name && !sense) return;
  event.preventDefault();
  event.stopPropagation();
  if (event.repeat && !key.startsWith("arrow")) return;
  act(sense ? () => decide({ holds: true, sense }) : () => ACTIONS[name](event.shiftKey));
}

function onLeave(event) {
  if (me.outbox.length) event.preventDefault();
}

export default function ({ data, parentElement, setTriggerValue }) {
  const root = parentElement.querySelector(".fix");
  const isNew = me.data?.list !== data.list;
  const isTyping = document.activeElement?.closest("[data-testid=stTextInput]");
  if ((isNew || root !== me.root) && !isTyping) root.focus({ preventScroll: true });
  Object.assign(me, { data, root, trigger: setTriggerValue });
  me.outbox = me.outbox.filter((each) => each.number > (data.acknowledged[me.client] ?? 0));
  if (isNew) {
    const unchecked = Math.max(data.items.findIndex((item) => !item.state), 0);
    Object.assign(me, { cursor: data.start ?? data.first + unchecked, mode: "check", history: [], last: "", drawn: -1 });
  }
  me.root.onclick = onClick;
  draw();
  me.stop?.();
  const listening = new AbortController();
  document.addEventListener("keydown", onKey, { capture: true, signal: listening.signal });
  addEventListener("beforeunload", onLeave, { signal: listening.signal });
  const timer = setInterval(() => {
    const isDue = Date.now() - (me.sentAt ?? 0) > (me.patience ?? RESEND_MILLISECONDS);
    if (!me.outbox.length && current()) me.patience = RESEND_MILLISECONDS;
    else if (isDue) {
      me.patience = Math.min(2 * (me.patience ?? RESEND_MILLISECONDS), 30000); // each try interrupts the last
      send();
    }
  }, 500);
  return (me.stop = () => {
    listening.abort();
    clearInterval(timer);
  });
}

// Relays a held slider's position, or a clock, to the charts. Python computes every frame.
const body = document.body;
const live = (window.overfitLab ??= { page: null, frames: null, player: null, step: null });

function position(name) {
  const slider = document.querySelector(`[class*="st-key-${name}-"] input[type=range]`);
  return slider?.getAttribute("aria-valuetext");
}

function refresh() {
  const page = live.page?.element.isConnected ? live.page : null;
  const context = live.coming?.element.isConnected ? live.coming.context : page?.context;
  const isCurrent = page && page.context === context && live.frames?.context === context;
  const frames = isCurrent ? live.frames : null;
  const key = page?.sliders.map(position).join("|");
  const isHeld = Boolean(page) && key !== page.key;
  live.steps = frames?.key === page?.key && !isHeld ? frames?.steps ?? [] : [];
  if (!live.steps.length) stop(null);
  const frame = isHeld ? frames?.held[key] : live.steps[live.step];
  body.dataset.live = isHeld ? (frame ? "held" : "waiting") : frame ? "played" : "";
  const text = document.querySelector(".st-key-live-text");
  if (text) text.dataset.text = frame?.text ?? "";
  live.player?.(frame?.label);
  if (frame === live.frame) return;
  live.frame = frame;
  body.value = frame && unpack(frame.charts, frames.columns);
  body.dispatchEvent(new Event("frame"));
}

function unpack(node, columns) {
  if (typeof node === "number") return JSON.parse(columns[node]);
  return Object.fromEntries(Object.entries(node).map(([name, own]) => [name, unpack(own, columns)]));
}

function stop(step) {
  live.clock = clearInterval(live.clock);
  live.step = step;
}

function player(element, { labels, end, context }) {
  live.coming = { context, element };
  element.innerHTML = `<div class="player"><button></button><button></button>
    <input type="range" min="0"><output></output></div>`;
  const [play, next, scrub, output] = element.firstChild.children;
  const last = () => live.steps.length - 1;
  const now = () => live.step ?? (end ? last() : 0);
  const go = (step) => (stop(step), refresh());
  const tick = () => (live.step < last() ? (live.step++, refresh()) : go(end ? null : last()));
  next.textContent = labels.step;
  scrub.ariaLabel = labels.scrub;
  next.onclick = () => go((now() + 1) % live.steps.length);
  scrub.oninput = () => go(scrub.valueAsNumber);
  play.onclick = () => {
    if (live.clock) return go(live.step);
    live.step = now() < last() ? now() : 0;
    live.clock = setInterval(tick, 120);
    refresh();
  };
  live.player = (label) => {
    play.textContent = live.clock ? labels.pause : labels.play;
    play.disabled = next.disabled = scrub.disabled = !live.steps.length;
    scrub.max = last();
    scrub.value = now();
    output.textContent = label || live.steps[now()]?.label || "";
  };
}

export default function ({ data, parentElement }) {
  const { kind, ...values } = JSON.parse(data);
  if (kind === "player") player(parentElement, values);
  if (kind === "page" || kind === "frames") live[kind] = { ...values, element: parentElement };
  live.watcher ??= new MutationObserver(refresh);
  live.watcher.observe(body, { subtree: true, attributeFilter: ["aria-valuetext"] });
  // Streamlit drops a query of over 1,000 fields, so it is handed over again as one.
  if (location.search.split("&").length > 1000) {
    history.replaceState({}, "", `?packed=${encodeURIComponent(location.search.slice(1))}`);
    dispatchEvent(new PopStateEvent("popstate"));
  }
  refresh();
  return () => setTimeout(refresh);
}

// What both pages use. All text goes in as text nodes, so that no name or label can become markup.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const numberFormat = new Intl.NumberFormat("en-US");
const format = (number) => numberFormat.format(number);
const plural = (number, noun) => `${format(number)} ${noun}${Number(number) === 1 ? "" : "s"}`;
const clamp = (number, least, most) => Math.max(least, Math.min(most, number));

/** `tag` may name a class too, as in "p.notice". */
function element(tag, ...content) {
  const [name, className] = tag.split(".");
  const made = Object.assign(document.createElement(name), className && { className });
  made.append(...content);
  return made;
}

const button = (onclick, ...content) => Object.assign(element("button", ...content), { onclick });

/** Lets a line break after the commas of a policy, and not after the minus sign of a term or option. */
function breakable(text) {
  const glued = (term) => term.split(/((?<![\w-])--?\w)/).map((part, index) => (index % 2 ? element("span.glued", part) : part));
  return text.split(/(?<=,)(?=\D)/).flatMap((term) => [...glued(term), element("wbr")]);
}

/** Makes the buttons in `group` one stop for Tab, with the arrow keys moving among them. */
function moveByArrows(group) {
  const buttons = [...group.querySelectorAll("button")];
  const stopAt = (chosen) => buttons.forEach((other) => (other.tabIndex = other === chosen ? 0 : -1));
  stopAt(buttons[0]);
  group.onkeydown = (event) => {
    const at = buttons.indexOf(event.target);
    const to = { ArrowLeft: at - 1, ArrowUp: at - 1, ArrowRight: at + 1, ArrowDown: at + 1, Home: 0, End: Infinity }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    event.stopPropagation();
    const next = buttons[clamp(to, 0, buttons.length - 1)];
    stopAt(next);
    next.focus();
  };
  return group;
}

/** The 2D context of a canvas, cleared, and sharp on a dense screen. */
function freshContext(canvas, width = canvas.clientWidth, height = canvas.clientHeight) {
  canvas.width = width * devicePixelRatio;
  canvas.height = height * devicePixelRatio;
  const context = canvas.getContext("2d", { willReadFrequently: true });
  context.scale(devicePixelRatio, devicePixelRatio);
  context.font = "11px system-ui, sans-serif";
  return context;
}

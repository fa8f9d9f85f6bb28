// Building elements, and bringing the page up to date without disturbing focus or typing.
// Text only ever becomes text nodes, so markup in a word stays text.

const EVENTS = ["onclick", "oninput", "onchange", "onsubmit", "onkeydown", "onfocus"];

export function h(tag, attributes = {}, ...children) {
  const [name, ...classes] = tag.split(".");
  const element = document.createElement(name);
  for (const [attribute, value] of Object.entries(attributes)) {
    if (EVENTS.includes(attribute)) element[attribute] = value;
    else if (attribute === "style") element.style.cssText = value;
    else if (value !== false && value != null) element.setAttribute(attribute, value === true ? "" : value);
  }
  if (classes.length) element.classList.add(...classes);
  element.append(...nodes(children));
  return element;
}

// What is absent leaves a comment, so that its neighbours keep their places.
function nodes(children) {
  return children.flat().map((child) => {
    if (child instanceof Node) return child;
    return child || child === 0 ? new Text(child) : new Comment();
  });
}

export function icon(name) {
  const { namespaceURI } = document.getElementById("icons");
  const [picture, use] = ["svg", "use"].map((tag) => document.createElementNS(namespaceURI, tag));
  picture.setAttribute("class", "icon");
  picture.setAttribute("aria-hidden", "true");
  use.setAttribute("href", `#icon-${name}`);
  picture.append(use);
  return picture;
}

// A button whose label changes is a new button, so a finger already on its way cannot press the new meaning.
export function button(label, onclick, look = "", picture = "") {
  const attributes = { type: "button", class: look, "data-key": label, onclick };
  return h("button", attributes, picture && icon(picture), h("span", {}, label));
}

export function form(look, submit, ...children) {
  const onsubmit = (event) => {
    event.preventDefault();
    submit(Object.fromEntries(new FormData(event.target)), event.target);
  };
  return h("form", { class: look, "data-key": look, autocomplete: "off", onsubmit }, ...children);
}

export function fill(parent, ...children) {
  const [old, fresh] = [[...parent.childNodes], nodes(children)];
  fresh.forEach((node, index) => (old[index] ? mend(old[index], node) : parent.append(node)));
  old.slice(fresh.length).forEach((node) => node.remove());
}

function mend(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.dataset?.key !== fresh.dataset?.key) return old.replaceWith(fresh);
  if (!(old instanceof Element)) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  if (old.type === "radio" || old.type === "checkbox") old.checked = fresh.checked;
  for (const event of EVENTS) old[event] = fresh[event];
  fill(old, ...fresh.childNodes);
}

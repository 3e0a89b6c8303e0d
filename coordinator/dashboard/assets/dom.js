// Builds the page from nodes. A string always becomes text: nothing here parses markup.

export const byId = (id) => document.getElementById(id);

// Null and false stand for an attribute or a child that is left out.
const present = (value) => value !== null && value !== undefined && value !== false;

function assemble(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (present(value)) element.setAttribute(name, value);
  }
  element.append(...children.flat(Infinity).filter(present));
  return element;
}

export const html = (tag, attributes, ...children) =>
  assemble(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  assemble(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

function copyAttributes(from, to) {
  for (const name of to.getAttributeNames()) {
    if (!from.hasAttribute(name)) to.removeAttribute(name);
  }
  for (const { name, value } of from.attributes) to.setAttribute(name, value);
}

// Gives `parent` these children. It keeps the nodes that it can, so that the focus and any selected
// text outlive a refresh.
export function fill(parent, ...children) {
  const wanted = [...html("div", {}, children).childNodes];
  wanted.forEach((node, place) => {
    const old = parent.childNodes[place];
    if (!old) {
      parent.append(node);
    } else if (old.isEqualNode(node)) {
      return;
    } else if (node instanceof Element && old.nodeName === node.nodeName) {
      copyAttributes(node, old);
      fill(old, ...node.childNodes);
    } else {
      old.replaceWith(node);
    }
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

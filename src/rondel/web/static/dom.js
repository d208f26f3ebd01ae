// Elements are built from nodes and never from markup, so the user's text stays text.

export const $ = (selector) => document.querySelector(selector);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...children.flat().filter((child) => child !== false && child != null));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const spaced = (name) => name.replaceAll("-", " ");

// With a capital, unless it opens with a quotation or a file's name.
export const sentence = (text) => text.replace(/^[a-z](?=[a-z]*[ ,:])/, (letter) => letter.toUpperCase());

export function notify(message) {
  $("#notice").hidden = !message;
  $("#notice span").textContent = sentence(message);
}

// Finds and makes elements. Text only ever goes in as text nodes, so none of it can become markup.

export function find<T extends HTMLElement>(id: string, type: new () => T): T {
  const element = document.getElementById(id);
  if (!(element instanceof type)) throw new Error(`the page has no #${id}`);
  return element;
}

export function make<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** A message, with what it has in backticks as code. */
export function prose(message: string): (Node | string)[] {
  return message.split(/`(.+?)`/).map((part, index) => (index % 2 ? make("code", "", part) : part));
}

/** Gives a menu `values`, after an empty one that is shown as `unset`, and chooses `chosen`. */
export function fill(menu: HTMLSelectElement, values: string[], chosen: string, unset?: string): void {
  const all = [...new Set([...(unset === undefined ? [] : [""]), ...values, chosen])];
  if (all.length !== menu.length || all.some((value, index) => menu.options[index]?.value !== value)) {
    menu.replaceChildren(...all.map((value) => new Option(value || unset, value)));
  }
  menu.value = chosen;
}

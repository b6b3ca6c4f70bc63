// Text gets into the page only as text nodes, here and everywhere.

export function byId<T extends HTMLElement = HTMLElement>(id: string): T {
  return document.getElementById(id) as T;
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  className: string,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[K] {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

export function button(label: string, onClick: () => unknown, className = ""): HTMLButtonElement {
  const made = element("button", className, label);
  made.type = "button";
  made.onclick = onClick;
  return made;
}

/** Unlike `disabled`, this leaves the keyboard's focus where it is. */
export function enable(control: HTMLElement, isEnabled: boolean): void {
  control.ariaDisabled = String(!isEnabled);
}

/** Calls `action` on a click of the control with this id, if it is enabled. */
export function onClick(id: string, action: () => unknown): void {
  byId(id).onclick = () => byId(id).ariaDisabled !== "true" && void action();
}

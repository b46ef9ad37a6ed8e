/**
 * Makes an element of one class.
 * @template {keyof HTMLElementTagNameMap} Name
 * @param {Name} name
 * @param {string} className
 */
export function create(name, className) {
  return Object.assign(document.createElement(name), { className });
}

/**
 * Makes a paragraph that shows an error.
 * @param {string} textContent
 */
export function alertBox(textContent) {
  return Object.assign(create("p", "alert"), { role: "alert", textContent });
}

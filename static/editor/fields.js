// The page is the only copy of what is typed. Its markup says how that maps to a JSON document:
//   data-field="name"   an input holding text; data-field="" is the whole of a row in a list of texts
//   data-group="name"   a mapping
//   data-list="name"    a list, whose rows are copies of the <template> that data-row names
//   data-when="name=a"  shown only while the field `name` beside it has that value
// Whatever is hidden keeps its contents and is left out of the document.

const PARTS = "[data-field], [data-group], [data-list]";
const SCOPES = "[data-group], [data-list] > *, form";

const nameOf = ({ dataset }) => dataset.field ?? dataset.group ?? dataset.list;
export const scopeOf = (element) => element.parentElement.closest(SCOPES);
export const own = (scope, selector) => [...scope.querySelectorAll(selector)].filter((each) => scopeOf(each) === scope);
export const part = (scope, name) => own(scope, PARTS).find((each) => nameOf(each) === name);
export const rowsOf = (scope, name) => [...part(scope, name).children];

// `places` learns where each part lies, written as the server writes it in front of a problem.
export function read(scope, places = new Map(), path = []) {
  const data = Object.create(null);
  places.set(path.join(" › "), scope);
  for (const element of own(scope, PARTS).filter((each) => !each.closest("[hidden]"))) {
    const name = nameOf(element);
    if (name === "") return element.value;
    const place = [...path, name];
    places.set(place.join(" › "), element);
    if (element.matches("[data-list]")) data[name] = readRows(element, places, place);
    else data[name] = element.matches("[data-group]") ? read(element, places, place) : element.value;
  }
  return data;
}

function readRows(list, places, place) {
  const values = [];
  for (const row of list.children) {
    const value = read(row, places, [...place, values.length + 1]);
    if (typeof value !== "string" || value.trim()) values.push(value);
  }
  return values;
}

export function fill(scope, data) {
  for (const element of own(scope, PARTS)) {
    const name = nameOf(element);
    const value = name === "" ? data : Object.hasOwn(data ?? {}, name) ? data[name] : null;
    if (element.matches("[data-list]")) {
      element.replaceChildren();
      for (const item of value ?? []) addRow(element, item);
    } else if (element.matches("[data-group]")) fill(element, value);
    else setValue(element, value);
  }
}

export function addRow(list, data) {
  const row = document.importNode(document.getElementById(list.dataset.row).content.firstElementChild, true);
  list.append(row);
  fill(row, data);
  return row;
}

function setValue(input, value) {
  const text = String(value ?? input.options?.[0]?.value ?? "");
  if (input.options && ![...input.options].some((option) => option.value === text)) input.add(new Option(text, text));
  input.value = text;
}

// A choice that is no longer on offer stays, so that the server can say what is wrong with it.
export function offer(select, choices) {
  const offered = JSON.stringify(choices);
  if (select.offered === offered) return;
  const { value, selectedOptions } = select;
  const kept = choices.some(([key]) => key === value) ? [] : [[value, selectedOptions[0]?.text ?? value]];
  select.replaceChildren(...[...choices, ...kept].map(([key, title]) => new Option(title, key)));
  select.value = value;
  select.offered = offered;
}

export function applyConditions(form) {
  for (const element of form.querySelectorAll("[data-when]")) {
    const [name, value] = element.dataset.when.split("=");
    element.hidden = part(scopeOf(element), name).value !== value;
  }
}

export function unfold(element) {
  for (let each = element; each; each = each.parentElement) if (each.matches("details")) each.open = true;
}

export function reveal(element) {
  unfold(element);
  const isTypedIn = (each) => each.matches("[data-field]:not([type=hidden])") && !each.closest("[hidden]");
  const field = [element, ...element.querySelectorAll("[data-field]")].find(isTypedIn);
  if (field) field.focus();
  else element.parentElement.scrollIntoView({ block: "center" });
}

// The controls of the homebrew form that hold one value. Each gets that value, and a function that takes the new one.

import { make } from "./dom.js";

const OTHER = "\u0000other";

const asTyped = (text) => (/^[+-]?\d{1,9}$/.test(text.trim()) ? Number(text) : text.trim());
export const asList = (value) => (value === undefined || value === "" ? [] : Array.isArray(value) ? [...value] : [value]);
export const button = (label, onclick, more = {}) => make("button", { type: "button", onclick, ...more }, label);
export const remover = (what, onclick) => button("✕", onclick, { className: "small", ariaLabel: `Remove ${what}`, title: "Remove" });

let lists = 0;

/** `read` makes the value of what is typed, and `suggestions` are offered as it is typed. */
export function textBox(value, set, { read = (text) => text, suggestions = {}, ...more } = {}) {
  const input = make("input", { value: value ?? "", autocomplete: "off", ...more });
  input.oninput = () => set(input.value.trim() ? read(input.value) : undefined);
  if (!Object.keys(suggestions).length) return input;
  input.addEventListener("focus", () => {
    const list = make("datalist", { id: `list-${(lists += 1)}` }, ...Object.keys(suggestions).map((word) => new Option(word)));
    input.append(list);
    input.setAttribute("list", list.id);
  }, { once: true });
  return input;
}

export const numberBox = (value, set, more) => textBox(value, set, { read: asTyped, ...more });

/** One value, or one for each tier with commas between. */
export function valueBox(value, set, more) {
  const read = (text) => (text.includes(",") ? text.split(",").filter((each) => each.trim()).map(asTyped) : asTyped(text));
  return textBox(asList(value).join(", "), set, { read, ...more });
}

export function longBox(value, set) {
  const area = make("textarea", { value: value ?? "", rows: 2 });
  area.oninput = () => set(area.value.trim() ? area.value.replaceAll("\n", " ") : undefined);
  return area;
}

export const switchBox = (value, set) => make("input", { type: "checkbox", checked: value === true, onchange: ({ target }) => set(target.checked) });

/** The words with their labels, the `usual` ones first. Any other can be typed. */
export function choiceBox(value, set, labels, { usual = [], empty = "Choose…", ...more } = {}) {
  const option = (word) => new Option(labels[word] ?? word, word);
  const select = make("select", more, ...(value === undefined ? [] : [option(value)]));
  function fill() {
    if (select.length > 1) return;
    const first = usual.filter((word) => word in labels);
    const rest = Object.keys(labels).filter((word) => !first.includes(word));
    const groups = first.length
      ? [make("optgroup", { label: "Usual" }, ...first.map(option)), make("optgroup", { label: "Others" }, ...rest.map(option))]
      : rest.map(option);
    const own = value === undefined || value in labels ? [] : [option(value)];
    select.replaceChildren(new Option(empty, ""), ...own, ...groups, new Option("Something else…", OTHER));
    select.value = value ?? "";
  }
  // A long entry has a hundred choices of hundreds of words, so one that is made is filled only when it is reached.
  if (value === undefined) fill();
  else for (const type of ["focus", "pointerdown"]) select.addEventListener(type, fill);
  select.classList.toggle("long-choice", Object.values(labels).some((label) => label.length > 24));
  select.onchange = () => {
    if (select.value !== OTHER) return set(select.value || undefined);
    const input = make("input", { value: value ?? "", ariaLabel: select.ariaLabel, id: select.id });
    input.onchange = () => set(input.value.trim() || undefined);
    select.replaceWith(input);
    input.focus();
  };
  return select;
}

/** With no `labels`, any words may be typed, with commas between. */
export function severalBox(value, set, labels, label, redraw) {
  const words = asList(value);
  if (!labels) {
    const read = (text) => text.split(",").filter((word) => word.trim()).map(asTyped);
    return textBox(words.join(", "), set, { read, placeholder: "With commas between", ariaLabel: label });
  }
  const change = (next) => redraw(set(next));
  const chips = words.map((word, place) =>
    make("span", { className: "tag" }, labels[word] ?? word, remover(labels[word] ?? word, () => change(words.toSpliced(place, 1)))),
  );
  const adder = choiceBox(undefined, (word) => word && change([...words, word]), labels, { empty: "Add…", ariaLabel: `Add to ${label}` });
  adder.className = "more";
  return make("div", { className: "pair" }, ...chips, adder);
}

/** A number or a value for each of some words, such as a cost. */
export function tableBox(table, set, labels, box, label, redraw) {
  const rows = Object.entries(table ?? {});
  const change = (next) => redraw(set(Object.fromEntries(next)));
  const drawn = rows.map(([word], place) => {
    const name = labels?.[word] ?? word;
    const amount = box(rows[place][1], (value) => {
      rows[place] = [word, value ?? 0];
      set(Object.fromEntries(rows));
    }, { className: "short", ariaLabel: `${label}: ${name}` });
    return make("span", { className: "pair" }, amount, name, remover(name, () => change(rows.toSpliced(place, 1))));
  });
  const add = (word) => word && change([...rows.filter(([had]) => had !== word), [word, 1]]);
  const adder = choiceBox(undefined, add, labels ?? {}, { empty: "Add…", ariaLabel: `Add to ${label}` });
  adder.className = "more";
  return make("div", { className: "pair" }, ...drawn, adder);
}

/** Every line must hold, and one test of each line is enough. */
export function conditionBox(value, set, labels, redraw) {
  const lines = asList(value).map((line) => String(line).split(" or "));
  const save = (unfinished) => {
    const written = lines.map((tests) => tests.filter((test) => test.replace(/^not ?/, "")).join(" or ")).filter(Boolean);
    set(written.length === 1 ? written[0] : written);
    if (!unfinished) redraw();
  };
  const test = (tests, place) => {
    let [, not, word] = tests[place].match(/^(not )?(.*)$/s);
    const write = () => (tests[place] = `${not ?? ""}${word}`);
    const sense = make("select", { ariaLabel: "True or false" }, new Option("true:", ""), new Option("false:", "not "));
    sense.value = not ?? "";
    sense.onchange = () => save(!word, write((not = sense.value)));
    const choice = choiceBox(word || undefined, (next) => save(false, write((word = next ?? ""))), labels, { ariaLabel: "Condition" });
    return [sense, choice, remover("this condition", () => save(false, tests.splice(place, 1)))];
  };
  const line = (tests, at) => {
    const drawn = tests.flatMap((_, place) => [...(place ? ["or"] : []), ...test(tests, place)]);
    const or = button("or…", () => or.before("or", ...test(tests, tests.push("") - 1)), { className: "small" });
    return make("div", { className: "pair" }, ...(at ? ["and"] : []), ...drawn, or);
  };
  if (!lines.length) lines.push([""]);
  const and = button("and…", () => and.before(line(lines[lines.push([""]) - 1], 1)), { className: "small" });
  return make("div", { className: "items" }, ...lines.map(line), and);
}

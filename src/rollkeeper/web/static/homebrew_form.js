// The homebrew form. It changes a file's tables in place, and keeps whatever it has no field for.

import { make } from "./dom.js";
import * as controls from "./homebrew_controls.js";

const { asList, button, choiceBox, remover } = controls;
const WHOLE = ["long", "condition", "table", "list", "named", "numbers", "values", "several"];
const STAGES = ["add", "multiply", "divide", "at_least", "at_most"];
const NEW = { pool: { size: 1, refills: "rest" }, rider: { rides: "attack" }, trigger: { steps: [] } };
const NOUNS = { modifier: "bonus or penalty", restriction: "rule", rider: "add-on" };

const isTable = (value) => typeof value === "object" && value !== null && !Array.isArray(value);
const titled = (key) => key.replaceAll("_", " ").replace(/(^| )./g, (start) => start.toUpperCase());
const nameOf = (key, table) => String(table.name ?? titled(key));
const blank = (shape) => structuredClone(NEW[shape] ?? {});

export class Form {
  /** `changed` is called after every change. */
  constructor(element, rules, changed) {
    Object.assign(this, { element, rules, changed });
    // A field that was added, or emptied, stays on show though the file has nothing for it.
    this.opened = new WeakMap();
  }

  show(document_) {
    this.document = document_;
    this.draw();
  }

  draw() {
    const focused = document.activeElement.id;
    const entries = Object.entries(this.document).filter(([, table]) => isTable(table));
    this.element.replaceChildren(this.opener(), ...entries.map(([key, table]) => this.entry(key, table, entries.length > 1)), this.adder());
    if (focused) document.getElementById(focused)?.focus({ preventScroll: true });
  }

  redraw = () => {
    this.changed();
    this.draw();
  };

  opener() {
    const tick = make("input", { type: "checkbox", id: "open", checked: this.document.open_to_players === true });
    tick.onchange = () => this.changed(tick.checked ? (this.document.open_to_players = true) : delete this.document.open_to_players);
    const hint = "Ticked, they can read its entries and build with them. If not, each is secret until one of the party has it.";
    return make("div", { className: "opener" }, make("label", {}, tick, " Open to players"), make("p", { className: "note" }, hint));
  }

  /** A class needs its features, and a foe may bring its own abilities. */
  adder() {
    const name = make("input", { placeholder: "Its name", ariaLabel: "Name of another entry", maxLength: 50 });
    const kinds = Object.entries(this.rules.kinds).sort(([, a], [, b]) => a.localeCompare(b));
    const kind = make("select", { ariaLabel: "Kind of another entry" }, ...kinds.map(([key, label]) => new Option(label, key)));
    const add = () => {
      const key = name.value.trim().toLowerCase().replaceAll(/\s+/g, "_").replaceAll(/^[^a-z]+|[^a-z0-9_]/g, "");
      if (!key || key in this.document) return name.select();
      this.document[key] = { kind: kind.value, name: name.value.trim() };
      return this.redraw();
    };
    return make("div", { className: "line" }, "Another entry in this file", name, kind, button("Add it", add));
  }

  entry(key, table, canGo) {
    const { shapes } = this.rules;
    const shape = `kind:${table.kind}` in shapes ? `kind:${table.kind}` : table.kind in shapes ? table.kind : "effect";
    const drop = () => this.redraw(delete this.document[key]);
    const title = make("h3", {}, String(table.kind ?? "").replaceAll("_", " "));
    const head = make("div", { className: "line" }, title, ...(canGo ? [remover(nameOf(key, table), drop)] : []));
    return make("section", { className: "card-of-entry" }, head, this.fields(shape, table, key));
  }

  /** The game's words, after those that the file itself defines. */
  words(name) {
    const own = {};
    for (const [key, table] of Object.entries(this.document).filter(([, each]) => isTable(each) && each.kind !== "foe")) {
      const title = nameOf(key, table);
      if (name === "entries") own[key] = title;
      if (name === "names") own[title] = title;
      if (name === "pools" && table.pool) own[key] = `uses of ${title}`;
      if (name === "effects" && table.effect) own[title.toLowerCase()] = title;
      if (name === "actions" && table.action) own[key] = title;
      if (["pools", "effects", "actions"].includes(name)) for (const part of Object.keys(table[name] ?? {})) own[part] = titled(part);
    }
    const tests = name === "tests" ? Object.entries(this.words("effects")).map(([label, title]) => [`has:${label}`, `You have ${title}`]) : [];
    return name ? { ...own, ...this.rules.words[name], ...Object.fromEntries(tests) } : undefined;
  }

  /** Which fields a table may have, and which of them are on show though it lacks them. */
  fitting(shape, table) {
    const all = this.rules.shapes[shape].map((field) => ({ ...field, key: field.key.replace("!", ""), always: field.key.endsWith("!") }));
    if (shape === "modifier") {
      const isSwitch = this.rules.switches.includes(table.stat);
      const needsOne = !isSwitch && !STAGES.some((stage) => stage in table || this.opened.get(table)?.has(stage));
      const shown = (field) => ({ ...field, always: field.always || (field.key === "add" && needsOne) });
      return all.filter(({ key }) => key in table || !(isSwitch && STAGES.includes(key))).map(shown);
    }
    if (shape !== "step") return all;
    const { needs = [], takes = [] } = this.rules.steps[table.do] ?? {};
    const usual = ["do", ...needs, ...takes.filter((key) => ["to", "type", "lasts"].includes(key))];
    return all
      .filter(({ key }) => key in table || ["do", "when", ...needs, ...takes].includes(key))
      .map((field) => ({ ...field, always: usual.includes(field.key) }));
  }

  fields(shape, table, path) {
    if (!this.opened.has(table)) this.opened.set(table, new Set());
    const opened = this.opened.get(table);
    const fitting = this.fitting(shape, table);
    const isShown = ({ key, always }) => always || key in table || opened.has(key);
    const unknown = Object.keys(table).filter((key) => key !== "kind" && !fitting.some((field) => field.key === key));
    const shown = [...fitting.filter(isShown), ...unknown.map((key) => ({ key, type: "other", label: titled(key) }))];
    const drawn = shown.map((field) => this.field(field, table, `${path}.${field.key}`));
    const others = fitting.filter((field) => !isShown(field));
    if (!others.length) return make("div", { className: "fields" }, ...drawn);
    const more = make("select", { className: "more", ariaLabel: "Add a field" }, new Option("More…", ""));
    more.append(...others.map(({ key, label }) => new Option(label, key)));
    more.onchange = () => {
      const [sort, inner] = others.find(({ key }) => key === more.value).type.split(":");
      opened.add(more.value);
      if (sort === "table") table[more.value] = blank(inner);
      if (sort === "list") table[more.value] = [blank(inner)];
      if (sort === "switch") table[more.value] = true;
      this.redraw();
      document.getElementById(`${path}.${more.value}`)?.focus();
    };
    return make("div", { className: "fields" }, ...drawn, more);
  }

  field({ key, type, label, hint, always }, table, path) {
    const [sort, ...rest] = type.split(":");
    const set = (value) => {
      if (key === "name" && this.document[path.slice(0, -".name".length)] === table) this.follow(table, path.split(".")[0], value);
      if (value === undefined || value.length === 0) delete table[key];
      else table[key] = value;
      this.opened.get(table).add(key);
      if (key === "do" || key === "stat") this.prune(table, key);
      this.changed();
    };
    const drop = () => this.redraw(delete table[key], this.opened.get(table).delete(key));
    const control = this.control(sort, rest.join(":"), table[key], set, label, path);
    const isOne = control.matches("input, select, textarea");
    if (isOne) control.id = path;
    const name = isOne ? make("label", { htmlFor: path }, label) : make("span", {}, label);
    const caption = make("div", { className: "caption" }, name, ...(always ? [] : [remover(label, drop)]));
    const isWide = key === "name" || (control.matches("input") && control.value.length > 16);
    const className = WHOLE.includes(sort) ? "field whole" : isWide ? "field wide" : "field";
    const field = make("div", { className }, caption, control, ...(hint ? [make("small", { className: "hint" }, hint)] : []));
    return isOne ? field : Object.assign(field, { role: "group", ariaLabel: label });
  }

  /** An entry's own effect goes by its name, so the steps that give it follow a new one. */
  follow(entry, key, name) {
    const [old, next] = [nameOf(key, entry), name ?? titled(key)].map((each) => each.trim().toLowerCase());
    const walk = (table) => {
      for (const [field, value] of Object.entries(table)) {
        if (typeof value === "object") walk(value);
        else if (["effect", "tied"].includes(field) && value === old) table[field] = next;
      }
    };
    if (entry.effect) walk(this.document);
  }

  /** What another step or stat cannot take goes with the old one. */
  prune(table, key) {
    const { needs, takes } = this.rules.steps[table.do] ?? {};
    const isStray = key === "do" ? (field) => needs && !["do", "when", ...needs, ...takes].includes(field)
      : (field) => STAGES.includes(field) && this.rules.switches.includes(table.stat);
    for (const field of Object.keys(table).filter(isStray)) delete table[field];
  }

  control(sort, about, value, set, label, path) {
    const setAndDraw = (next) => this.draw(set(next));
    switch (sort) {
      case "text":
        return (about ? controls.numberBox : controls.textBox)(value, set, { suggestions: this.words(about) });
      case "long":
        return controls.longBox(value, set);
      case "number":
        return controls.numberBox(value, set);
      case "value":
        return controls.valueBox(value, set);
      case "span":
        return controls.valueBox(value, set, { suggestions: this.words("spans"), placeholder: "Such as 3 rounds" });
      case "switch":
        return controls.switchBox(value, set);
      case "one":
        return choiceBox(value, setAndDraw, this.words(about), {
          usual: ["stats", "steps"].includes(about) ? this.rules.usual : [],
          empty: about === "roles" ? "As the step usually has it" : "Choose…",
        });
      case "several":
        return controls.severalBox(value, set, this.words(about), label, this.redraw);
      case "numbers":
      case "values":
        return controls.tableBox(value, set, this.words(about), sort === "values" ? controls.valueBox : controls.numberBox, label, this.redraw);
      case "condition":
        return controls.conditionBox(value, set, this.words("tests"), this.redraw);
      case "list":
        if (asList(value).every(isTable)) return this.list(about, asList(value), set, path);
        break;
      case "table":
        if (isTable(value)) return make("div", { className: "item" }, this.fields(about, value, path));
        if (value === undefined) return button("Add it", () => setAndDraw(blank(about)));
        break;
      case "named":
        if (Object.values(value ?? {}).every(isTable)) return this.named(about, value ?? {}, setAndDraw, path);
    }
    return make("span", { className: "note" }, `${JSON.stringify(value)}. Change this under Text.`);
  }

  list(shape, items, set, path) {
    const noun = NOUNS[shape] ?? shape;
    const change = (next) => this.draw(set(next));
    const drawn = items.map((item, place) => {
      const raise = () => change(items.toSpliced(place - 1, 2, item, items[place - 1]));
      const up = shape === "step" && place ? [button("↑", raise, { className: "small", ariaLabel: "Move this step up" })] : [];
      const drop = remover(`this ${noun}`, () => change(items.toSpliced(place, 1)));
      return make("div", { className: "item" }, this.fields(shape, item, `${path}.${place}`), ...up, drop);
    });
    return make("div", { className: "items" }, ...drawn, button(`Add a ${noun}`, () => change([...items, blank(shape)])));
  }

  named(shape, parts, set, path) {
    const rows = Object.entries(parts);
    const drawn = rows.map(([key, part], place) => {
      const body = make("div", {}, make("b", {}, titled(key)), this.fields(shape, part, `${path}.${key}`));
      return make("div", { className: "item" }, body, remover(titled(key), () => set(Object.fromEntries(rows.toSpliced(place, 1)))));
    });
    const name = make("input", { placeholder: "Its name", ariaLabel: `Name of a new ${NOUNS[shape] ?? shape}` });
    const add = () => {
      const key = name.value.trim().toLowerCase().replaceAll(/\s+/g, shape === "effect" ? " " : "_");
      return key && !(key in parts) ? set({ ...parts, [key]: blank(shape) }) : name.focus();
    };
    return make("div", { className: "items" }, ...drawn, make("div", { className: "pair" }, name, button("Add", add)));
  }
}

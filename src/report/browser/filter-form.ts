import { VERDICTS } from "../../audit/record.js";
import { ACCESSES } from "../calls.js";
import { formatMoment } from "../format.js";
import { type Child, el, fill } from "./dom.js";
import type { PageLog } from "./log.js";
import { currentQuery, exactly, FILTER_LABELS, type FilterName, narrowedHref, type Query } from "./query.js";

type Field = HTMLInputElement | HTMLSelectElement;
type Choice = readonly [value: string, label: string];

/** The search box and the filters. They only ever change the URL, and are set from it. */
export class FilterForm {
  readonly form: HTMLFormElement;
  readonly #fields: Field[] = [];
  readonly #chips = el("div", "chips");
  readonly #status = el("div", { id: "status", role: "status", tabindex: "-1" });
  /** One word typed is one step back, not one for each letter. */
  #typingIn: Field | undefined;

  constructor(log: PageLog, onChange: () => void) {
    const { sessions, clients, tools } = choicesOf(log);
    const plain = (names: readonly string[]): Choice[] => names.map((name) => [name, name]);
    const search = this.#input("q", "Search paths, commands, arguments, rules and ids");
    search.setAttribute("aria-label", "Search");
    this.form = el(
      "form",
      { class: "card", role: "search", autocomplete: "off" },
      search,
      el(
        "div",
        "fields",
        [
          this.#select("session", sessions),
          this.#select("client", clients),
          this.#select("tool", tools),
          this.#select("verdict", plain(VERDICTS)),
          this.#select("access", plain(ACCESSES)),
          this.#input("path", "src/**/*.ts"),
          this.#input("host", "*.example.com"),
        ].map((field) => el("label", "", el("span", "label", FILTER_LABELS[field.name as FilterName]), field)),
      ),
      el("div", "scope", this.#status, this.#chips),
    );
    this.form.addEventListener("submit", (event) => event.preventDefault());
    this.form.addEventListener("focusout", () => this.endTyping());
    this.form.addEventListener("input", ({ target }) => {
      const field = target as Field;
      const href = narrowedHref({ [field.name]: field.value });
      history[field === this.#typingIn ? "replaceState" : "pushState"](null, "", href);
      this.#typingIn = field instanceof HTMLInputElement ? field : undefined;
      onChange();
    });
  }

  endTyping(): void {
    this.#typingIn = undefined;
  }

  show(status: Child): void {
    const query = currentQuery();
    for (const field of this.#fields) {
      const value = query[field.name as FilterName] ?? "";
      // A URL may hold a pattern, or several verdicts.
      if (field instanceof HTMLSelectElement && ![...field.options].some((option) => option.value === value)) {
        field.append(el("option", { value }, value));
      }
      if (field.value !== value) field.value = value;
      field.classList.toggle("set", value !== "");
    }
    fill(this.#status, status);
    fill(this.#chips, this.#chipsFor(query), Object.keys(query).length > 0 && el("a", { href: "#" }, "Clear filters"));
  }

  /** For the filters that only links set. */
  #chipsFor(query: Query): Child {
    const entries = Object.entries(query).filter(([name]) => !this.#fields.some((field) => field.name === name));
    return entries.map(([name, value]) => {
      const isTime = (name === "since" || name === "until") && !Number.isNaN(Date.parse(value));
      const text = `${FILTER_LABELS[name as FilterName]} ${isTime ? formatMoment(value) : value}`;
      return el("a", { class: "chip", href: narrowedHref({ [name]: "" }), title: "Remove this filter" }, text, " ×");
    });
  }

  #input(name: FilterName, placeholder: string): Field {
    return this.#add(el("input", { type: "search", name, placeholder, spellcheck: "false", autocapitalize: "off" }));
  }

  #select(name: FilterName, choices: readonly Choice[]): Field {
    const select = el("select", { name }, el("option", { value: "" }, "Any"));
    for (const [value, label] of choices) select.append(el("option", { value }, label));
    return this.#add(select);
  }

  #add(field: Field): Field {
    this.#fields.push(field);
    return field;
  }
}

function choicesOf({ items }: PageLog): Record<"sessions" | "clients" | "tools", Choice[]> {
  const sessions = new Map<string, string>();
  const [clients, tools] = [new Set<string>(), new Set<string>()];
  for (const { call } of items) {
    const id = call.session_id;
    if (!sessions.has(id)) sessions.set(id, `${id.slice(0, 8)} · ${formatMoment(call.ts).slice(0, -3)}`);
    if (call.client !== undefined) clients.add(call.client);
    if (call.phase !== "event") tools.add(call.tool);
  }
  const named = (filter: FilterName, names: Set<string>): Choice[] =>
    [...names].sort().map((name) => [exactly(filter, name)[filter] as string, name]);
  return { sessions: [...sessions].reverse(), clients: named("client", clients), tools: named("tool", tools) };
}

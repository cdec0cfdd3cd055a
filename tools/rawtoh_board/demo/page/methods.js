// A form for each method in the manifest. The board does the checking, so its own errors show.

import { byId, element } from "./dom.js";
import { call, on } from "./socket.js";

function field({ name, summary, required, schema }) {
  const choices = schema.enum ?? (schema.type === "boolean" ? [true, false] : null);
  const hint = { array: 'a, b or ["a", "b"]', object: "{ JSON }" }[schema.type] ?? "";
  const input = choices
    ? element("select", {}, ...(required ? choices : ["", ...choices]).map((c) => new Option(c)))
    : element("input", { placeholder: schema.default ?? hint, autocomplete: "off" });
  Object.assign(input, { name, required: Boolean(required) });
  const title = element("b", {}, name, required ? "" : "?");
  return element("label", {}, title, input, element("small", {}, summary ?? ""));
}

/** What was typed, as the type that the schema asks for if it can be read as that. */
function valueOf(text, schema) {
  if (schema.type === "string") return text;
  try {
    return JSON.parse(text);
  } catch {
    if (schema.type !== "array") return text;
    const items = text.split(/,(?![^(]*\))/); // a comma inside rgb(...) is not a separator
    return items.map((item) => valueOf(item.trim(), schema.items ?? {}));
  }
}

function methodForm({ name, summary, params }) {
  const answer = element("output", {});
  const form = element("form", { ariaLabel: name }, ...params.map(field));
  form.append(element("button", { className: "primary" }, "Call"), answer);
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    const typed = new FormData(form);
    const given = params.filter((param) => typed.get(param.name) !== "");
    const values = given.map((param) => [param.name, valueOf(typed.get(param.name), param.schema)]);
    try {
      const result = await call(name, Object.fromEntries(values));
      Object.assign(answer, { className: "", value: JSON.stringify(result) });
    } catch (error) {
      Object.assign(answer, { className: "error", value: error.message });
    }
  });
  const heading = element("summary", {}, element("b", {}, name), element("small", {}, summary));
  return element("details", {}, heading, form);
}

on("manifest", ({ methods }) => byId("methods").append(...methods.map(methodForm)));

// The board's own hardware, made from its settings, and the state of its link.

import { byId, element, styled } from "./dom.js";
import { on, request, wire } from "./socket.js";

const DETENT_DEGREES = 15;
const DRAG_PIXELS_PER_DETENT = 8;

function pushButton(name) {
  const button = element("button", { className: "push", ariaLabel: `Button ${name}` }, name);
  const set = (down) => {
    if (button.classList.contains("down") === down) return;
    button.classList.toggle("down", down);
    wire({ button: name, down });
  };
  button.onpointerdown = ({ pointerId }) => {
    button.setPointerCapture(pointerId);
    set(true);
  };
  button.onkeydown = ({ key }) => {
    if (key === " " || key === "Enter") set(true);
  };
  button.onkeyup = button.onblur = button.onlostpointercapture = () => set(false);
  return element("figure", {}, button, element("figcaption", {}, "tap or hold"));
}

function knob(name) {
  const dial = element("div", { className: "knob", tabIndex: 0, role: "spinbutton" });
  dial.ariaLabel = `Knob ${name}`;
  let detents = 0;
  const turn = (steps) => {
    if (!steps) return;
    dial.ariaValueNow = detents += steps;
    styled(dial, { angle: `${detents * DETENT_DEGREES}deg` });
    wire({ encoder: name, steps });
  };
  dial.onwheel = (event) => {
    event.preventDefault();
    turn(-Math.sign(event.deltaY));
  };
  dial.onkeydown = (event) => {
    const steps = { ArrowUp: 1, ArrowRight: 1, ArrowDown: -1, ArrowLeft: -1 }[event.key];
    if (steps) event.preventDefault();
    turn(steps);
  };
  dial.onpointerdown = (start) => {
    const before = detents;
    dial.setPointerCapture(start.pointerId);
    dial.onpointermove = ({ x, y }) =>
      turn(before + Math.round((x - start.x + start.y - y) / DRAG_PIXELS_PER_DETENT) - detents);
  };
  dial.onlostpointercapture = () => (dial.onpointermove = null);
  const nudge = (label, steps) =>
    element(
      "button",
      { onclick: () => turn(steps), ariaLabel: `${name} ${label}` },
      steps > 0 ? "+" : "−",
    );
  return element(
    "figure",
    {},
    dial,
    element("figcaption", {}, nudge("down", -1), name, nudge("up", 1)),
  );
}

function humidity(name) {
  const slider = element("input", { type: "range", ariaLabel: `Humidity of ${name}` });
  const reading = element("output", {});
  slider.oninput = () => wire({ sensor: name, percent: slider.valueAsNumber });
  on("humidity", ({ sensor, percent }) => {
    if (sensor !== name) return;
    reading.value = `${percent}%`;
    if (document.activeElement !== slider) slider.value = percent;
  });
  return element("div", { className: "slider" }, "humidity", slider, reading);
}

function sensor([name, { kind }]) {
  const slider = element("input", { type: "range", min: -10, max: 90, step: 0.5 });
  slider.ariaLabel = `Temperature of ${name}`;
  const reading = element("output", {});
  const plug = element("input", { type: "checkbox", role: "switch", checked: true });
  slider.oninput = plug.onchange = () =>
    wire({ sensor: name, celsius: plug.checked ? slider.valueAsNumber : null });
  on("sensor", ({ sensor, celsius }) => {
    if (sensor !== name) return;
    slider.disabled = celsius === null;
    plug.checked = !slider.disabled;
    reading.value = plug.checked ? `${celsius.toFixed(1)} °C` : "—";
    if (plug.checked && document.activeElement !== slider) slider.value = celsius;
  });
  return element(
    "div",
    {},
    element("h3", {}, "Temperature ", element("small", {}, kind)),
    element("div", { className: "slider" }, name, slider, reading),
    kind === "dht22" ? humidity(name) : "",
    element(
      "label",
      { className: "switch", hidden: kind === "chip" },
      plug,
      `${name} is plugged in`,
    ),
  );
}

function rawPin(label, number) {
  const state = element("output", { ariaLabel: `Level of ${label}` }, "—");
  const drive = (word, level) =>
    element(
      "button",
      { onclick: () => wire({ pin: number, level }), ariaLabel: `${label} ${word}` },
      word,
    );
  on("pin", ({ pin, level }) => {
    if (pin === number) state.value = state.className = level ? "high" : "low";
  });
  const name = element("span", {}, label, " ", element("small", {}, `GPIO ${number}`));
  return element("div", { className: "pin" }, name, state, drive("low", 0), drive("high", 1));
}

function addonPins([addon, settings]) {
  return Object.entries(settings)
    .filter(([key]) => /(^|_)pin$/.test(key))
    .map(([key, number]) => rawPin(`${addon}.${key}`, number));
}

let built = false;
on("settings", ({ buttons = {}, encoders = {}, sensors = {}, addons = {} }) => {
  if (built) return; // only the zones change while the demo runs
  built = true;
  byId("controls").append(
    ...Object.keys(buttons).map(pushButton),
    ...Object.keys(encoders).map(knob),
  );
  byId("sensors").append(...Object.entries(sensors).map(sensor));
  const pins = Object.entries(addons).flatMap(addonPins);
  if (pins.length) byId("pins").append(element("h3", {}, "Add-on pins"), ...pins);
});

byId("wifi").onchange = ({ target }) => wire({ wifi: target.checked });
on("wifi", ({ wifi }) => (byId("wifi").checked = wifi));

for (const button of byId("trouble").querySelectorAll("button")) {
  button.onclick = () => request({ action: button.value });
}

on("status", ({ state, error, advice }) => {
  byId("link").value = byId("link").className = state;
  byId("advice").textContent = state === "online" ? "" : [error, advice].filter(Boolean).join("; ");
  for (const button of document.querySelectorAll("[data-when]")) {
    button.hidden = !button.dataset.when.split(" ").includes(state);
  }
});

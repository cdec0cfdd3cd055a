// One-click calls, of the kind that a streamer's scripts make.

import { byId, element, styled } from "./dom.js";
import { call, on, request } from "./socket.js";

// As typed in chat, with the colour of the dot on its button.
const COLORS = {
  "Hot Pink": "hotpink",
  ff8800: "#ff8800",
  "0,200,255": "#00c8ff",
  "hsl(140 90% 50%)": "#0df259",
  WHITE: "white",
  banana: "transparent",
  off: "#333",
};

const alert = (params) => call("lights.alert", params);
const SCENES = {
  Raid: () =>
    alert({ key: "raid", color: "gold", effect: "comet", duration_ms: 5000, priority: 90 }),
  Follow: () => alert({ key: "follow", color: "cyan", effect: "breathe", priority: 20 }),
  "50 gift subs": () => {
    for (let gift = 0; gift < 50; gift++)
      alert({ key: "gifts", color: "magenta", effect: "sparkle" });
  },
  Clear: () => call("lights.clear_alerts"),
};

const chip = (label, onclick) => element("button", { onclick }, label);
const setColor = (color, zone) => call("lights.set_color", { color, zone });

byId("chat").onsubmit = (event) => {
  event.preventDefault();
  setColor(byId("color").value);
};

for (const [color, dot] of Object.entries(COLORS)) {
  byId("colors").append(
    styled(
      chip(color, () => setColor(color)),
      { dot },
    ),
  );
}
for (const [label, play] of Object.entries(SCENES)) byId("scenes").append(chip(label, play));

on("manifest", ({ methods }) => {
  const { params } = methods.find(({ name }) => name === "lights.set_effect");
  for (const effect of params.find(({ name }) => name === "effect").schema.enum) {
    byId("effects").append(chip(effect, () => call("lights.set_effect", { effect })));
  }
});

function slider(id, unit, send) {
  const input = byId(id);
  const label = () => (input.nextElementSibling.value = input.value + unit);
  label();
  input.oninput = () => {
    label();
    send(input.valueAsNumber);
  };
}
slider("goal", "/100", (value) => call("lights.set_progress", { value, max: 100 }));
slider("brightness", "%", (brightness) => call("lights.set_brightness", { brightness }));

on("settings", ({ lights, can_split }) => {
  const zones = Object.entries(lights?.zones ?? {});
  byId("reserve-row").hidden = !can_split;
  byId("reserve").checked = zones.length > 0;
  const paint = (zone, color) => chip(`${zone} ${color}`, () => setColor(color, zone));
  byId("reserved").replaceChildren(
    ...zones.flatMap(([zone, { reserved }]) =>
      reserved ? [paint(zone, "red"), paint(zone, "off")] : [],
    ),
  );
});

byId("reserve").onchange = ({ target }) => request({ on_air_zone: target.checked });

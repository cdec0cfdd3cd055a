// The strip, drawn from the bytes on its data wire, with its zones, alerts and current.

import { byId, element, styled } from "./dom.js";
import { on } from "./socket.js";

const wall = byId("wall"); // one pixel an LED; the stylesheet spreads it into a glow
const strip = byId("strip");
let lights;
let frame = "";
let drawing = false;

/** An LED gives light in proportion to its byte, and a screen does not: undo the gamma. */
function screenColors() {
  const { count, order, gamma } = lights;
  const bytes = (frame.match(/../g) ?? []).map((pair) => parseInt(pair, 16));
  return Array.from({ length: count }, (_, led) => {
    const level = (channel) =>
      order.includes(channel) ? (bytes[led * order.length + order.indexOf(channel)] ?? 0) : 0;
    const light = (channel) => Math.min(1, (level(channel) + level("W")) / 255);
    return [..."RGB"].map((channel) => Math.round(255 * light(channel) ** (1 / gamma)));
  });
}

function draw() {
  drawing = false;
  const colors = screenColors();
  wall.width = colors.length;
  const pixels = Uint8ClampedArray.from(colors.flatMap((color) => [...color, 255]));
  wall.getContext("2d").putImageData(new ImageData(pixels, colors.length), 0, 0);

  strip.width = strip.clientWidth * devicePixelRatio;
  strip.height = strip.clientHeight * devicePixelRatio;
  const pen = strip.getContext("2d");
  const pitch = strip.width / colors.length;
  const size = Math.min(pitch * 0.66, strip.height * 0.2);
  const y = strip.height / 2;
  pen.fillStyle = "#23252f";
  colors.forEach((_, led) =>
    pen.fillRect((led + 0.5) * pitch - size / 2, y - size / 2, size, size),
  );
  pen.globalCompositeOperation = "lighter";
  colors.forEach((color, led) => {
    const x = (led + 0.5) * pitch;
    const radius = Math.max(size * 2.3, 6);
    const core = color.map((value) => value + Math.max(...color) * 1.1);
    const halo = pen.createRadialGradient(x, y, 0, x, y, radius);
    halo.addColorStop(0.12, `rgb(${core})`);
    halo.addColorStop(0.22, `rgba(${color}, 0.85)`);
    halo.addColorStop(0.45, `rgba(${color}, 0.25)`);
    halo.addColorStop(1, `rgba(${color}, 0)`);
    pen.fillStyle = halo;
    if (color.some(Boolean)) pen.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
  });
}

function redraw() {
  if (!lights || drawing) return;
  drawing = true;
  requestAnimationFrame(draw);
}

function zoneLabel({ name, start, count, look, reserved }) {
  const label = element("div", { className: reserved ? "reserved" : "" });
  label.append(element("b", {}, name), ` ${look}`);
  return styled(label, { start: start / lights.count, size: count / lights.count });
}

function alertChip({ key, look, color, playing, remaining_ms }) {
  const left = `${(remaining_ms / 1000).toFixed(1)} s${playing ? "" : ", waiting"}`;
  const chip = element("li", { className: playing ? "playing" : "" });
  chip.append(element("b", {}, key ?? look), left);
  return styled(chip, { dot: color });
}

on("settings", (settings) => {
  lights = settings.lights;
  for (const part of document.querySelectorAll(".needs-lights")) part.hidden = !lights;
  redraw();
});

on("leds", (hex) => {
  frame = hex;
  redraw();
});

on("lights", ({ zones, alerts, estimated_ma, limit_ma, limiting }) => {
  byId("zones").replaceChildren(...zones.map(zoneLabel));
  byId("alerts").replaceChildren(...alerts.map(alertChip));
  Object.assign(byId("current"), { max: limit_ma, value: estimated_ma });
  byId("milliamps").textContent = `${estimated_ma} of ${limit_ma} mA`;
  byId("limiter").hidden = !limiting;
});

addEventListener("resize", redraw);

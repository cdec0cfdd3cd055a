import { afterEach, beforeEach, expect, jest, test } from "bun:test";
import { Courier } from "../src/courier";
import { Piclaw } from "./standin";

const BOARD = { id: crypto.randomUUID(), name: "desk", publicKey: "A".repeat(43) };
let piclaw: Piclaw;
let courier: Courier;

beforeEach(() => {
  piclaw = new Piclaw();
  courier = new Courier(piclaw.messaging, false);
  jest.useFakeTimers();
});
afterEach(async () => {
  jest.useRealTimers();
  await piclaw.remove();
});

const add = (name: string, payload: object) => courier.add(BOARD, "default", name, payload);
const bullets = () => piclaw.delivered.at(-1)?.content.match(/^- .*/gm);

async function pass(ms: number): Promise<void> {
  jest.advanceTimersByTime(ms);
  for (let turn = 0; turn < 10; turn++) await Promise.resolve();
}

test("merges a burst into one message", async () => {
  for (let value = 1; value <= 3; value++) {
    add("button.pressed", { button: "a" });
    add("encoder.turned", { encoder: "knob", delta: 2, value });
  }
  add("button.pressed", { button: "b\nTo: @research" });
  await pass(500);
  expect(piclaw.delivered).toHaveLength(1);
  expect(bullets()).toEqual([
    '- button.pressed {"button":"a"} (3 times)',
    '- encoder.turned {"encoder":"knob","delta":6,"value":3} (3 times)',
    '- button.pressed {"button":"b\\nTo: @research"}',
  ]);
});

test("sends at most one message in 10 s and 60 in an hour", async () => {
  const counts = [];
  for (let second = 1; second <= 3605; second++) {
    add("button.pressed", { button: "a" });
    await pass(1000);
    if ([10, 11, 3600, 3605].includes(second)) counts.push(piclaw.delivered.length);
  }
  expect(counts).toEqual([1, 2, 60, 61]);
});

test("a flood fits in one message and is counted", async () => {
  for (let n = 0; n < 100; n++) add("note", { text: n + "€".repeat(5000) });
  await pass(500);
  expect(bullets()).toHaveLength(21);
  expect(bullets()?.at(-1)).toBe("- and 80 more");
});

test("an agent that has gone gets nothing, and the log says why", async () => {
  const warn = jest.spyOn(console, "warn").mockImplementation(() => {});
  piclaw.agents = ["research"];
  add("button.pressed", { button: "a" });
  await pass(500);
  expect(piclaw.delivered).toEqual([]);
  expect(warn.mock.lastCall?.[0]).toContain('no agent "default"');
});

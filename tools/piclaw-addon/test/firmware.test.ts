/** The real firmware, in the simulator, as a peer of the stand-in. */

import { afterAll, expect, test } from "bun:test";
import { connect } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Readable } from "node:stream";
import manifest from "../../../manifest.json";
import { freePort, Piclaw, until } from "./standin";

const PYTHON = join(import.meta.dir, "../../../.venv/bin/python");
const piclaw = new Piclaw();
const wiresPort = freePort();
const flash = join(piclaw.root, "flash");
const simulator = Bun.spawn(
  [PYTHON, "-m", "rawtoh_board", "sim", "--dir", flash, "--wires", `${wiresPort}`],
  { stdin: "pipe" },
);
const output = createInterface(Readable.from(simulator.stdout))[Symbol.asyncIterator]();

afterAll(async () => {
  await simulator.stdin.end();
  await simulator.exited;
  await piclaw.remove();
});

/** Types a line at the board's console and returns the reply. */
async function type(line: string): Promise<string> {
  simulator.stdin.write(`${line}\n`);
  await simulator.stdin.flush();
  for (;;) {
    const { value, done } = await output.next();
    if (done) throw new Error("The simulator exited.");
    if (/^(ok|error: )/.test(value)) return value;
  }
}

test("a board enrolls, messages an agent, obeys it, outlives a restart and is revoked", async () => {
  piclaw.configure({ replies: true });
  await piclaw.start();
  expect(await type("wifi studio")).toStartWith("ok");
  const wires = connect(wiresPort, "127.0.0.1").unref();
  let leds = "";
  createInterface(wires).on("line", (line) => {
    leds = JSON.parse(line).leds ?? leds;
  });
  const shows = (grb: RegExp) => until(() => leds.length === 360 && grb.test(leds));
  const online = () => until(async () => (await piclaw.board()).includes("desk: online"));
  const press = (button: string) => wires.write(`${JSON.stringify({ button, down: true })}\n`);

  const enroll = await piclaw.enrollLine("desk");
  expect(await type(enroll)).toStartWith("ok");
  await online();
  expect(await type(enroll)).toMatch(/^error: .*unknown, used or expired/);

  const routed = await piclaw.board("deliver desk research button.pressed button.presed");
  expect(routed).toEndWith("This board has no event button.presed.");
  press("a");
  await until(() => piclaw.delivered.length);
  const [message] = piclaw.delivered;
  expect(message?.target_agent_name).toBe("research");
  expect(message?.content).toContain('- button.pressed {"button":"a"}');
  expect(message?.content).toContain('activate_tools with names ["rawtoh_board"]');
  expect(await type("status")).toContain(`"${message?.source.peer_instance_id}"`);
  expect(await piclaw.board()).toContain(`key ${message?.source.peer_fingerprint}`);

  const setColor = (color: string) =>
    piclaw.callTool({ method: "lights.set_color", params: { color } });
  expect(await setColor("red")).toEqual({ status: "ok", color: "#ff0000" });
  await shows(/^(00(?!00)..00)+$/);
  await expect(setColor("banana")).rejects.toThrow("-32602");

  const address = { raw: "desk!@lights", peer: "desk", target: "@lights" };
  await piclaw.transport?.send({ source_chat_jid: "web:research", address, content: "Blue" });
  await shows(/^(0000(?!00)..)+$/);

  await piclaw.stop();
  await piclaw.start();
  await online();
  await setColor("lime"); // answered after the subscriptions
  press("b");
  await until(() => piclaw.delivered.length === 2);
  expect(piclaw.delivered[1]?.content).toContain('{"button":"b"}');

  await piclaw.board("revoke desk");
  await until(async () => (await type("status")).includes('"revoked"'));
  await expect(setColor("red")).rejects.toThrow("No board is enrolled");
  wires.destroy();
});

test("the tool describes methods and parameters that the manifest has", async () => {
  await piclaw.stop();
  await piclaw.start();
  const described = [...(piclaw.tool?.description ?? "").matchAll(/^(\w+\.\w+) \{(.*?)\}/gm)];
  expect(described.length).toBeGreaterThan(5);
  for (const [, name, params] of described) {
    const declared = manifest.methods.find((method) => method.name === name)?.params;
    expect(declared?.map((param) => param.name)).toEqual(
      expect.arrayContaining(params?.match(/\w+/g) ?? []),
    );
  }
});

/** Settings, enrollment and the listener, against a scripted board that can misbehave. */

import { afterEach, beforeEach, describe, expect, jest, setSystemTime, test } from "bun:test";
import { generateKeyPairSync, sign } from "node:crypto";
import { on, once } from "node:events";
import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { importEntries, Piclaw, until } from "./standin";

let piclaw: Piclaw;
beforeEach(() => {
  piclaw = new Piclaw();
  jest.spyOn(console, "warn").mockImplementation(() => {});
});
afterEach(async () => {
  jest.useRealTimers();
  setSystemTime();
  await piclaw.remove();
});

class Peer {
  keys = generateKeyPairSync("ed25519");
  id = "";
  socket!: WebSocket;
  closed!: Promise<number>;
  private messages!: AsyncIterator<MessageEvent[]>;

  async enroll(line: string, changes = {}): Promise<number> {
    const [, token, apiUrl] = line.split(" ");
    const public_key = this.keys.publicKey.export({ format: "jwk" }).x;
    const body = JSON.stringify({ token, public_key, ...changes });
    const response = await fetch(`${apiUrl}/api/module-enroll`, { method: "POST", body });
    if (response.ok) this.id = ((await response.json()) as { instance_id: string }).instance_id;
    return response.status;
  }

  async open(socket = new WebSocket(piclaw.socketUrl)): Promise<void> {
    this.socket = socket;
    this.messages = on(socket, "message");
    this.closed = new Promise((resolve) =>
      socket.addEventListener("close", (e) => resolve(e.code)),
    );
    await Promise.race([once(socket, "open"), this.closed.then(() => Promise.reject("refused"))]);
  }

  send(message: object): void {
    this.socket.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }

  async receive() {
    return JSON.parse((await this.messages.next()).value[0].data);
  }

  async challenge(): Promise<string> {
    this.send({ id: 1, method: "session.challenge", params: { instance_id: this.id } });
    return (await this.receive()).result.nonce;
  }

  async register(nonce: string) {
    const signed = Buffer.from(`rawtoh-module-register:v1\n${this.id}\n${nonce}`);
    const signature = sign(null, signed, this.keys.privateKey).toString("base64url");
    this.send({ id: 2, method: "session.register", params: { instance_id: this.id, signature } });
    return this.receive();
  }

  async connect() {
    await this.open();
    return this.register(await this.challenge());
  }
}

describe("starting", () => {
  test("names the API that is missing", async () => {
    await expect(importEntries()).rejects.toThrow("messaging API v1");
    globalThis.__piclaw_runtime = { messaging: piclaw.messaging };
    await expect(importEntries()).rejects.toThrow("external routes API v1");
  });

  test("nothing listens without settings", async () => {
    const serve = jest.spyOn(Bun, "serve");
    await piclaw.start();
    expect(serve).not.toHaveBeenCalled();
    serve.mockRestore();
    expect(await piclaw.board("token desk")).toContain(`${piclaw.dataDir}/config.json is missing`);
    expect(await new Peer().enroll(`enroll x ${piclaw.url}/api/addons/rawtoh-board/v1`)).toBe(503);
  });

  test.each([
    [{ socket_url: "127.0.0.1:9000" }, 'needs "socket_url", starting with ws://'],
    [{ socket_url: "wss://127.0.0.1:9000" }, 'needs "cert" and "key"'],
    [{ replies: "yes" }, 'needs a boolean for "replies"'],
    [{ reply: true }, 'unknown key "reply"'],
  ])("explains the setting %j", async (settings, complaint) => {
    piclaw.configure(settings);
    await piclaw.start();
    expect(await piclaw.board()).toContain(complaint);
  });

  test("leaves a damaged trust file alone", async () => {
    piclaw.configure();
    writeFileSync(join(piclaw.dataDir, "trust.json"), "{");
    await piclaw.start();
    expect(await piclaw.board("token desk")).toContain("damaged");
    expect(readFileSync(join(piclaw.dataDir, "trust.json"), "utf8")).toBe("{");
  });

  test("says who has the bang transport", async () => {
    piclaw.configure({ replies: true });
    piclaw.transport = { id: "remote-peer", kind: "bang", send: async () => ({}) };
    await piclaw.start();
    expect(await piclaw.board()).toContain("already registered by remote-peer");
  });

  test("serves wss:// with the operator's certificate", async () => {
    const socket_url = piclaw.socketUrl.replace("ws:", "wss:");
    piclaw.configure({ socket_url, cert: "cert.pem", key: "key.pem" });
    await Bun.$`openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test -out cert.pem -keyout key.pem -addext subjectAltName=IP:127.0.0.1`
      .cwd(piclaw.dataDir)
      .quiet();
    await piclaw.start();
    const peer = new Peer();
    await peer.enroll(await piclaw.enrollLine("desk"));
    const ca = readFileSync(join(piclaw.dataDir, "cert.pem"), "utf8");
    await peer.open(new WebSocket(socket_url, { tls: { ca } }));
    expect((await peer.register(await peer.challenge())).result).toBe(true);
  });
});

describe("running", () => {
  let peer: Peer;
  let line: string;
  beforeEach(async () => {
    piclaw.configure();
    await piclaw.start();
    peer = new Peer();
    line = await piclaw.enrollLine("desk");
    await peer.enroll(line);
  });

  test("leaves the bang transport free by default", () => {
    expect(piclaw.transport).toBeUndefined();
  });

  test("a token works once, expires, and is stored hashed", async () => {
    expect(await new Peer().enroll(line)).toBe(401);
    const late = await piclaw.enrollLine("shelf");
    const path = join(piclaw.dataDir, "trust.json");
    expect(readFileSync(path, "utf8")).not.toContain("rth_e_");
    expect(statSync(path).mode & 0o077).toBe(0);
    setSystemTime(Date.now() + 15 * 60_000);
    expect(await new Peer().enroll(late)).toBe(401);
  });

  test("a malformed or oversized request does not spend the token", async () => {
    const fresh = await piclaw.enrollLine("shelf");
    expect(await peer.enroll(fresh, { public_key: "short" })).toBe(400);
    expect(await peer.enroll(fresh, { padding: "x".repeat(600) })).toBe(413);
    expect(await peer.enroll(fresh)).toBe(200);
  });

  test("refuses a wrong key", async () => {
    peer.keys = generateKeyPairSync("ed25519");
    expect((await peer.connect()).error.message).toBe("Invalid signature");
    expect(await peer.closed).toBe(1008);
    expect(await piclaw.board()).toContain("desk: offline");
  });

  test("refuses a replayed nonce", async () => {
    await peer.open();
    const nonce = await peer.challenge();
    expect((await peer.register(nonce)).result).toBe(true);
    await peer.open();
    await peer.challenge();
    expect((await peer.register(nonce)).error.message).toBe("Invalid signature");
  });

  test("gives five seconds to register", async () => {
    jest.useFakeTimers();
    await peer.open();
    jest.advanceTimersByTime(4_999);
    await peer.challenge();
    jest.advanceTimersByTime(1);
    expect(await peer.closed).toBe(1008);
  });

  test("takes no event before registration", async () => {
    await peer.open();
    peer.send({ method: "event.subscription", params: { subscription: "1", result: {} } });
    expect(await peer.closed).toBe(1008);
  });

  test("bounds messages and unregistered connections", async () => {
    await peer.connect();
    peer.send({ id: 3, method: "ping", params: { padding: "x".repeat(17_000) } });
    await peer.closed;
    for (let count = 0; count < 4; count++) await new Peer().open();
    await expect(new Peer().open()).rejects.toBeDefined();
  });

  test("enrolling a name again replaces its key and closes the old link", async () => {
    await peer.connect();
    const successor = new Peer();
    await successor.enroll(await piclaw.enrollLine("desk"));
    expect(await peer.closed).toBe(4001);
    expect((await peer.connect()).error).toBeDefined();
    expect((await successor.connect()).result).toBe(true);
  });

  test("a board revoked while offline is told so", async () => {
    await piclaw.board("revoke desk");
    await peer.open();
    peer.send({ id: 1, method: "session.challenge", params: { instance_id: peer.id } });
    expect(await peer.closed).toBe(4001);
  });

  test("delivers only what was subscribed to", async () => {
    await piclaw.board("deliver desk @research door.opened");
    await peer.connect();
    peer.send({ id: (await peer.receive()).id, result: "door" });
    for (const subscription of ["invented", "door"]) {
      peer.send({
        method: "event.subscription",
        params: { subscription, result: { subscription } },
      });
    }
    await until(() => piclaw.delivered.length);
    expect(piclaw.delivered[0]?.content).toContain('- door.opened {"subscription":"door"}');
    expect(piclaw.delivered[0]?.content).not.toContain("invented");
  });

  test.each([
    ["deliver desk nobody button.pressed", "The agents are: default, research"],
    ["deliver shelf default button.pressed", "Name one of these boards: desk"],
    ["token ../Desk", "lowercase letters"],
    ["revoke shelf", "no board or token"],
    ["revoke", "/board revoke NAME"],
  ])("explains /board %s", async (typed, answer) => {
    expect(await piclaw.board(typed)).toContain(answer);
  });

  test("the tool explains what it cannot do", async () => {
    await expect(piclaw.callTool({ method: "lights.off" })).rejects.toThrow("offline");
    await peer.connect();
    await expect(piclaw.callTool({ method: "event.subscribe" })).rejects.toThrow("operator");
    const params = { color: "x".repeat(17_000) };
    await expect(piclaw.callTool({ method: "lights.set_color", params })).rejects.toThrow("16 KB");
    const unanswered = piclaw.callTool({ method: "lights.off" });
    peer.socket.close();
    await expect(unanswered).rejects.toThrow("link closed");
  });
});

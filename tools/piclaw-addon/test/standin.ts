/** A stand-in for Piclaw that loads the add-on by its package.json and enforces the API's rules. */

import { strict as assert } from "node:assert";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import manifest from "../package.json";
import type { ChatTransport, Command, Messaging, PeerMessage, Route, Tool } from "../src/piclaw";

const SLUG = /^[a-z0-9][a-z0-9._-]{0,63}$/;
let boots = 0;

/** Evaluates the startup entries afresh, as a new process would. */
export async function importEntries(): Promise<void> {
  for (const entry of manifest.pi.runtime.entries) await import(`../${entry}?boot=${++boots}`);
}

export function freePort(): number {
  const listener = Bun.listen({ hostname: "127.0.0.1", port: 0, socket: { data() {} } });
  const { port } = listener;
  listener.stop(true);
  return port;
}

export class Piclaw {
  readonly root = mkdtempSync(join(tmpdir(), "piclaw-"));
  readonly dataDir = join(this.root, "addons", "rawtoh-board");
  readonly socketUrl = `ws://127.0.0.1:${freePort()}`;
  readonly delivered: PeerMessage[] = [];
  agents = ["default", "research"];
  transport?: ChatTransport;
  tool?: Tool<unknown>;
  private command?: Command;
  private shown = "";
  private routes: Route[] = [];
  private readonly web = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: (request) => this.dispatch(request),
  });
  readonly url = this.web.url.origin;

  readonly messaging: Messaging = {
    version: 1,
    getAddonDataDir: (id) => {
      assert.match(id, SLUG);
      const path = join(this.root, "addons", id);
      mkdirSync(path, { recursive: true });
      return path;
    },
    listAdvertisableAgents: async () => this.agents.map((agent_name) => ({ agent_name })),
    resolveLocalTarget: async ({ target_agent_name }) => ({
      status: this.agents.includes(target_agent_name) ? "resolved" : "not_found",
    }),
    deliverPeerMessage: async (message) => {
      assert(this.agents.includes(message.target_agent_name));
      assert(Buffer.byteLength(message.content) <= 32 * 1024);
      assert.match(message.source.peer_instance_id, /^[\w-]{16,128}$/);
      assert.match(message.source.peer_fingerprint, /^[\w-]{1,128}$/);
      assert.match(message.source.peer_alias, SLUG);
      assert.match(message.source.agent_name, /^[\w-]{1,64}$/);
      assert.match(message.source.message_id, /^[\w.:-]{1,128}$/);
      assert.match(message.source.reply_address, /^[^\s!]+![^\s!]+$/);
      this.delivered.push(message);
    },
    registerChatTransport: (transport) => {
      assert.equal(transport.kind, "bang");
      assert(!this.transport, `"bang" is already registered by ${this.transport?.id}`);
      this.transport = transport;
      return () => {
        this.transport = undefined;
      };
    },
  };

  configure(settings: object = {}): void {
    const config = { piclaw_url: this.url, socket_url: this.socketUrl, ...settings };
    this.messaging.getAddonDataDir("rawtoh-board");
    writeFileSync(join(this.dataDir, "config.json"), JSON.stringify(config));
  }

  async start(): Promise<void> {
    let starting = manifest.pi.runtime.load === "startup";
    const register = (route: Route) => {
      assert(starting, "routes are registered only during the startup import");
      assert.equal(manifest.name, `piclaw-addon-${route.addonId}`);
      assert(`${route.prefix}/`.startsWith(`/api/addons/${route.addonId}/`));
      assert(route.methods.every((method) => ["GET", "POST"].includes(method)));
      assert(route.maxBodyBytes <= 1024 * 1024);
      assert(!this.routes.some((other) => route.prefix.startsWith(other.prefix)));
      this.routes.push(route);
      return () => {
        this.routes = this.routes.filter((other) => other !== route);
      };
    };
    globalThis.__piclaw_runtime = {
      messaging: this.messaging,
      externalRoutes: { version: 1, register },
    };
    await importEntries();
    starting = false;
    for (const path of manifest.pi.extensions) {
      (await import(`../${path}`)).default({
        registerTool: (tool: Tool<unknown>) => (this.tool = tool),
        registerCommand: (_: string, command: Command) => (this.command = command),
        sendMessage: ({ content }: { content: string }) => (this.shown = content),
      });
    }
  }

  async stop(): Promise<void> {
    const hub = globalThis.__rawtoh_board;
    if (hub && !(hub instanceof Error)) await hub.stop();
    globalThis.__rawtoh_board = globalThis.__piclaw_runtime = this.transport = undefined;
    this.routes = [];
  }

  async remove(): Promise<void> {
    await this.stop();
    await this.web.stop(true);
    rmSync(this.root, { recursive: true });
  }

  /** What the operator sees after typing `/board LINE`. */
  async board(line = ""): Promise<string> {
    await this.command?.handler(line);
    return this.shown;
  }

  async enrollLine(name: string): Promise<string> {
    const shown = await this.board(`token ${name}`);
    return shown.match(/^enroll .*/m)?.[0] ?? assert.fail(shown);
  }

  async callTool(input: object): Promise<unknown> {
    const reply = await this.tool?.execute("call", input);
    return JSON.parse(reply?.content[0]?.text ?? "");
  }

  private async dispatch(request: Request): Promise<Response> {
    const { pathname } = new URL(request.url);
    const route = this.routes.find(({ prefix }) => pathname.startsWith(`${prefix}/`));
    const refuse = (status: number) => Response.json({ error: "Refused by Piclaw" }, { status });
    if (!route) return refuse(404);
    if (!route.methods.includes(request.method)) return refuse(405);
    if ((await request.clone().bytes()).length > route.maxBodyBytes) return refuse(413);
    return route.handler(request, pathname);
  }
}

export async function until(condition: () => unknown): Promise<void> {
  for (let tries = 0; !(await condition()); tries++) {
    assert(tries < 1500, `never true: ${condition}`);
    await Bun.sleep(20);
  }
}

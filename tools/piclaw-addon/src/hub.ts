/** The WebSocket listener, enrollment, and which board is on which link. */

import type { Server } from "bun";
import type { Config } from "./config";
import { Courier, checkAgent } from "./courier";
import { Link, REVOKED } from "./link";
import type { Messaging } from "./piclaw";
import { parseObject, warn } from "./shared";
import type { Board, Trust } from "./trust";

const MAX_MESSAGE_BYTES = 16 * 1024; // also the board's limit
const MAX_CONNECTIONS = 64;
const MAX_UNREGISTERED_PER_ADDRESS = 4;
const IDLE_S = 30; // a board pings every 10 s

interface Connection {
  address?: string;
  link?: Link;
}

export class Hub {
  private readonly connections = new Set<Connection>();
  private readonly couriers = new Map<string, Courier>();
  private readonly server: Server<Connection>;

  constructor(
    readonly config: Config,
    readonly trust: Trust,
    private readonly messaging: Messaging,
  ) {
    this.server = Bun.serve<Connection>({
      ...config.listen,
      development: false,
      maxRequestBodySize: 1024,
      fetch: (request, server) => this.upgrade(request, server),
      websocket: {
        maxPayloadLength: MAX_MESSAGE_BYTES,
        idleTimeout: IDLE_S,
        backpressureLimit: 16 * MAX_MESSAGE_BYTES,
        closeOnBackpressureLimit: true,
        open: (socket) => {
          socket.data.link = new Link(socket, trust, this);
          this.connections.add(socket.data);
        },
        message: (socket, message) => socket.data.link?.receive(String(message)),
        close: (socket) => {
          socket.data.link?.end();
          this.connections.delete(socket.data);
        },
      },
    });
  }

  stop(): Promise<void> {
    for (const courier of this.couriers.values()) courier.clear();
    return this.server.stop(true);
  }

  async enroll(request: Request): Promise<Response> {
    const { token, public_key: key } = parseObject(await request.text()) ?? {};
    if (typeof token !== "string" || typeof key !== "string" || !/^[\w-]{43}$/.test(key)) {
      const error = "Send JSON with a token and a 32-byte public_key in base64url";
      return Response.json({ error }, { status: 400 });
    }
    const board = this.trust.redeem(token.trim(), key);
    if (!board) {
      return Response.json({ error: "This token is unknown, used or expired" }, { status: 401 });
    }
    this.expel(board.name, "Enrolled again with another key");
    return Response.json({
      instance_id: board.id,
      instance_name: board.name,
      organization_id: "piclaw",
      module_slug: "board",
    });
  }

  revoke(name: string): void {
    if (!this.trust.revoke(name)) throw new Error(`There is no board or token named "${name}".`);
    this.expel(name, "Revoked");
  }

  /** Returns the events that the board, if it is online, says it does not have. */
  async setRoute(name: string, route: Board["route"]): Promise<string[]> {
    if (route) await checkAgent(this.messaging, route.agent);
    this.trust.update({ ...this.trust.named(name), route });
    this.couriers.get(name)?.clear();
    return (await this.link(name)?.subscribe(route?.events ?? [])) ?? [];
  }

  async call(boardName: string | undefined, method: string, params: object): Promise<unknown> {
    const { name } = this.trust.named(boardName);
    const link = this.link(name);
    if (!link) throw new Error(`The board "${name}" is offline.`);
    if (method.startsWith("event.")) throw new Error("Only the operator chooses events.");
    // Past its limit the board would close the link. The rest of the envelope is under 64 bytes.
    if (Buffer.byteLength(JSON.stringify({ method, params })) > MAX_MESSAGE_BYTES - 64) {
      throw new Error("A call to a board is at most 16 KB.");
    }
    return link.call(method, params);
  }

  link(name: string): Link | undefined {
    return this.connections.values().find(({ link }) => link?.board?.name === name)?.link;
  }

  registered(board: Board, newest: Link): void {
    for (const { link } of this.connections) {
      if (link !== newest && link?.board?.id === board.id) link.close(1000, "Replaced");
    }
    newest.subscribe(board.route?.events ?? []).catch(warn);
  }

  event({ name }: Board, event: string, payload: unknown): void {
    const board = this.trust.named(name); // its route may have changed since it registered
    if (!board.route?.events.includes(event)) return;
    const courier = this.couriers.get(name) ?? new Courier(this.messaging, this.config.replies);
    this.couriers.set(name, courier);
    courier.add(board, board.route.agent, event, payload);
  }

  private expel(name: string, reason: string): void {
    this.link(name)?.close(REVOKED, reason);
    this.couriers.get(name)?.clear();
  }

  private upgrade(request: Request, server: Server<Connection>): Response | undefined {
    const address = server.requestIP(request)?.address;
    const open = [...this.connections];
    const unregistered = open.filter((each) => each.address === address && !each.link?.board);
    if (open.length >= MAX_CONNECTIONS || unregistered.length >= MAX_UNREGISTERED_PER_ADDRESS) {
      return new Response("Too many connections", { status: 503 });
    }
    if (server.upgrade(request, { data: { address } })) return undefined;
    return new Response("This port takes only WebSockets from boards", { status: 426 });
  }
}

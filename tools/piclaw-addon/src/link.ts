/** The hub's side of one board's WebSocket: registration, calls and subscriptions. */

import { randomBytes } from "node:crypto";
import { isObject, parseObject } from "./shared";
import { type Board, isSignedBy, type Trust } from "./trust";

const REGISTER_WITHIN_MS = 5_000;
const REPLY_WITHIN_MS = 10_000;
const POLICY_VIOLATION = 1008;
/** The close code on which a board stops trying. */
export const REVOKED = 4001;

type Message = Record<string, unknown>;

interface Socket {
  send(text: string): unknown;
  close(code: number, reason: string): void;
}

interface Listener {
  registered(board: Board, link: Link): void;
  event(board: Board, name: string, payload: unknown): void;
}

export class Link {
  /** Set once the board has proved its key, and unset when the link ends. */
  board?: Board;
  private ended = false;
  private nonce?: string;
  private nextId = 1;
  private readonly waiting = new Map<unknown, (reply: Message) => void>();
  private readonly subscriptions = new Map<unknown, string>();
  private readonly deadline = setTimeout(
    () => this.close(POLICY_VIOLATION, "Not registered in time"),
    REGISTER_WITHIN_MS,
  );

  constructor(
    private readonly socket: Socket,
    private readonly trust: Trust,
    private readonly listener: Listener,
  ) {}

  close(code: number, reason: string): void {
    this.end();
    this.socket.close(code, reason);
  }

  end(): void {
    this.ended = true;
    this.board = undefined;
    clearTimeout(this.deadline);
    for (const settle of this.waiting.values()) settle({ error: { message: "The link closed" } });
  }

  receive(text: string): void {
    if (this.ended) return;
    const message = parseObject(text);
    const params = isObject(message?.params) ? message.params : {};
    if (!message) {
      this.close(POLICY_VIOLATION, "Not JSON-RPC");
    } else if (!this.board) {
      this.authenticate(message, params);
    } else if (message.method === undefined) {
      this.waiting.get(message.id)?.(message);
    } else if (message.method === "event.subscription") {
      const name = this.subscriptions.get(params.subscription);
      if (name) this.listener.event(this.board, name, params.result);
    } else if (message.method === "ping") {
      this.answer(message, { result: "pong" });
    } else {
      this.answer(message, { error: { code: -32601, message: "Method not found" } });
    }
  }

  /** `onResult` runs before the next message is read, which a promise cannot guarantee. */
  call(method: string, params: unknown, onResult?: (result: unknown) => void): Promise<unknown> {
    const id = this.nextId++;
    return new Promise((resolve, reject) => {
      const settle = ({ result, error }: Message) => {
        clearTimeout(timer);
        this.waiting.delete(id);
        if (isObject(error)) return reject(new Error(`${method}: ${JSON.stringify(error)}`));
        onResult?.(result);
        resolve(result);
      };
      const timer = setTimeout(settle, REPLY_WITHIN_MS, { error: { message: "No reply in time" } });
      this.waiting.set(id, settle);
      this.send({ id, method, params });
    });
  }

  /** Subscribes to just these events. Returns those that the board does not have. */
  async subscribe(events: string[]): Promise<string[]> {
    const calls = [...this.subscriptions.keys()].map((id) => this.call("event.unsubscribe", [id]));
    this.subscriptions.clear();
    for (const name of events) {
      calls.push(
        this.call("event.subscribe", [name], (id) => id && this.subscriptions.set(id, name)),
      );
    }
    await Promise.all(calls);
    const subscribed = new Set(this.subscriptions.values());
    return events.filter((name) => !subscribed.has(name));
  }

  /** Before registration there is one challenge, then one signature, and nothing else. */
  private authenticate(request: Message, params: Message): void {
    const board = this.trust.boards.find((each) => each.id === params.instance_id);
    const { nonce } = this;
    if (request.method !== (nonce ? "session.register" : "session.challenge")) {
      this.close(POLICY_VIOLATION, "Register first");
    } else if (!board) {
      this.close(REVOKED, "Not enrolled here");
    } else if (!nonce) {
      this.nonce = randomBytes(32).toString("base64url");
      this.answer(request, {
        result: { nonce: this.nonce, expires_in: REGISTER_WITHIN_MS / 1000 },
      });
    } else if (isSignedBy(board, nonce, params.signature)) {
      clearTimeout(this.deadline);
      this.board = board;
      this.answer(request, { result: true });
      this.listener.registered(board, this);
    } else {
      this.answer(request, { error: { code: -32000, message: "Invalid signature" } });
      this.close(POLICY_VIOLATION, "Invalid signature");
    }
  }

  private answer({ id }: Message, reply: Message): void {
    if (typeof id === "number" || typeof id === "string") this.send({ id, ...reply });
  }

  private send(message: Message): void {
    this.socket.send(JSON.stringify({ jsonrpc: "2.0", ...message }));
  }
}

/** Trusted boards and unspent tokens, in one file that is replaced atomically. */

import { createHash, randomBytes, randomUUID, verify } from "node:crypto";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseObject } from "./shared";

const FORMAT = 1;
const TOKEN_LIFETIME_MS = 15 * 60_000;

export interface Board {
  id: string;
  name: string;
  publicKey: string;
  /** Who gets which events. Without it the board messages nobody. */
  route?: { agent: string; events: string[] };
}

interface State {
  boards: Board[];
  tokens: { hash: string; name: string; expires: number }[];
}

export class Trust {
  private readonly path: string;
  private state: State = { boards: [], tokens: [] };

  constructor(dataDir: string) {
    this.path = join(dataDir, "trust.json");
    if (!existsSync(this.path)) return;
    const { format, boards, tokens } = parseObject(readFileSync(this.path, "utf8")) ?? {};
    if (format !== FORMAT || !Array.isArray(boards) || !Array.isArray(tokens)) {
      throw new Error(`${this.path} is damaged or from a newer version. It was left as it is.`);
    }
    this.state = { boards, tokens };
  }

  get boards(): readonly Board[] {
    return this.state.boards;
  }

  /** The board of that name; without a name, the only board. */
  named(name?: string): Board {
    const [board, another] = this.boards.filter((each) => !name || each.name === name);
    if (board && !another) return board;
    const names = this.boards.map((each) => each.name).join(", ");
    throw new Error(names ? `Name one of these boards: ${names}.` : "No board is enrolled.");
  }

  issueToken(name: string): string {
    if (!/^[a-z0-9][a-z0-9_-]{0,31}$/.test(name)) {
      throw new Error("A board's name is 1 to 32 lowercase letters, digits, - or _.");
    }
    const token = `rth_e_${randomBytes(24).toString("base64url")}`;
    const entry = { hash: sha256(token), name, expires: Date.now() + TOKEN_LIFETIME_MS };
    this.save({ boards: this.state.boards, tokens: [...without(this.state.tokens, name), entry] });
    return token;
  }

  /** Spends the token. A name that is already enrolled keeps its id and route. */
  redeem(token: string, publicKey: string): Board | undefined {
    const { boards, tokens } = this.state;
    const hash = sha256(token);
    const name = tokens.find((each) => each.hash === hash && each.expires > Date.now())?.name;
    if (!name) return undefined;
    const known = boards.find((each) => each.name === name);
    const board = { id: randomUUID(), ...known, name, publicKey };
    this.save({ boards: [...without(boards, name), board], tokens: without(tokens, name) });
    return board;
  }

  update(board: Board): void {
    this.save({ ...this.state, boards: [...without(this.state.boards, board.name), board] });
  }

  /** Forgets the name's key and token. Returns whether there was either. */
  revoke(name: string): boolean {
    const { boards, tokens } = this.state;
    this.save({ boards: without(boards, name), tokens: without(tokens, name) });
    return [...boards, ...tokens].some((each) => each.name === name);
  }

  private save(state: State): void {
    const text = JSON.stringify({ format: FORMAT, ...state }, null, 2);
    writeFileSync(`${this.path}.new`, text, { mode: 0o600, flush: true });
    renameSync(`${this.path}.new`, this.path);
    this.state = state;
  }
}

export function isSignedBy(board: Board, nonce: string, signature: unknown): boolean {
  if (typeof signature !== "string" || !/^[\w-]{86}$/.test(signature)) return false;
  return verify(
    null,
    Buffer.from(`rawtoh-module-register:v1\n${board.id}\n${nonce}`),
    { format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: board.publicKey } },
    Buffer.from(signature, "base64url"),
  );
}

export function fingerprint(board: Board): string {
  return sha256(Buffer.from(board.publicKey, "base64url")).slice(0, 32);
}

function sha256(data: string | Buffer): string {
  return createHash("sha256").update(data).digest("hex");
}

function without<Entry extends { name: string }>(entries: Entry[], name: string): Entry[] {
  return entries.filter((each) => each.name !== name);
}

/** The operator's config.json. Without it nothing listens. */

import { existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseObject, ROUTE_PREFIX } from "./shared";

const TYPES: Record<string, string> = {
  piclaw_url: "string",
  socket_url: "string",
  bind: "string",
  cert: "string",
  key: "string",
  replies: "boolean",
};

export interface Config {
  apiUrl: string;
  socketUrl: string;
  listen: { hostname: string; port: number; tls?: { cert: string; key: string } };
  replies: boolean;
}

export function readConfig(dataDir: string): Config {
  const path = join(dataDir, "config.json");
  const wrong = (what: string) => new Error(`${path} ${what}. Restart Piclaw after editing it.`);
  if (!existsSync(path)) throw wrong('is missing: create it with "piclaw_url" and "socket_url"');
  const settings = parseObject(readFileSync(path, "utf8").trim());
  if (!settings) throw wrong("is not a JSON object");
  for (const [key, value] of Object.entries(settings)) {
    if (!Object.hasOwn(TYPES, key)) throw wrong(`has the unknown key "${key}"`);
    if (typeof value !== TYPES[key]) throw wrong(`needs a ${TYPES[key]} for "${key}"`);
  }

  const url = (key: string, scheme: string) => {
    const parsed = URL.parse(String(settings[key]));
    if (parsed && [`${scheme}:`, `${scheme}s:`].includes(parsed.protocol)) return parsed;
    throw wrong(`needs "${key}", starting with ${scheme}:// or ${scheme}s://`);
  };
  const piclaw = url("piclaw_url", "http");
  const socket = url("socket_url", "ws");
  const secure = socket.protocol === "wss:";
  if (secure !== "cert" in settings || secure !== "key" in settings) {
    throw wrong('needs "cert" and "key" for a wss:// address, and neither for ws://');
  }
  const pem = (key: string) => readFileSync(resolve(dataDir, String(settings[key])), "utf8");
  return {
    apiUrl: piclaw.href.replace(/\/$/, "") + ROUTE_PREFIX,
    socketUrl: socket.origin,
    listen: {
      hostname: String(settings.bind ?? socket.hostname),
      port: Number(socket.port || (secure ? 443 : 80)),
      tls: secure ? { cert: pem("cert"), key: pem("key") } : undefined,
    },
    replies: settings.replies === true,
  };
}

/** What the startup entry and the agent's extension have in common. */

import type { Hub } from "./hub";
import type { Runtime } from "./piclaw";

export const ADDON_ID = "rawtoh-board";
export const ROUTE_PREFIX = `/api/addons/${ADDON_ID}/v1`;
export const TOOL_NAME = "rawtoh_board";

declare global {
  var __piclaw_runtime: Runtime | undefined;
  // Piclaw loads extensions anew for each session, so they cannot import the running hub.
  var __rawtoh_board: Hub | Error | undefined;
}

export function runningHub(): Hub {
  const hub = globalThis.__rawtoh_board ?? new Error("Restart Piclaw to start this add-on.");
  if (hub instanceof Error) throw hub;
  return hub;
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The JSON object in `text`, or undefined if it holds anything else. */
export function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

export function warn(error: unknown): void {
  console.warn(`[${ADDON_ID}] ${messageOf(error)}`);
}

/** Piclaw's startup entry. */

import { readConfig } from "./config";
import { Hub } from "./hub";
import type { ChatRequest } from "./piclaw";
import { ADDON_ID, messageOf, parseObject, ROUTE_PREFIX, runningHub, warn } from "./shared";
import { Trust } from "./trust";

const { messaging, externalRoutes } = globalThis.__piclaw_runtime ?? {};
if (messaging?.version !== 1) {
  throw new Error("piclaw-addon-rawtoh-board needs a Piclaw with messaging API v1.");
}
if (externalRoutes?.version !== 1) {
  throw new Error("piclaw-addon-rawtoh-board needs a Piclaw with external routes API v1.");
}

// A mistake in the settings must not stop Piclaw from starting: /board shows it instead.
try {
  const dataDir = messaging.getAddonDataDir(ADDON_ID);
  const config = readConfig(dataDir);
  const trust = new Trust(dataDir);
  if (config.replies) messaging.registerChatTransport({ id: ADDON_ID, kind: "bang", send });
  globalThis.__rawtoh_board = new Hub(config, trust, messaging);
} catch (error) {
  globalThis.__rawtoh_board = new Error(`Not listening for boards: ${messageOf(error)}`);
  warn(globalThis.__rawtoh_board);
}

externalRoutes.register({
  addonId: ADDON_ID,
  prefix: ROUTE_PREFIX,
  methods: ["POST"],
  maxBodyBytes: 512,
  async handler(request, pathname) {
    if (pathname !== `${ROUTE_PREFIX}/api/module-enroll`) {
      return Response.json({ error: "Not found" }, { status: 404 });
    }
    if (globalThis.__rawtoh_board instanceof Error) {
      return Response.json({ error: "Not set up: type /board in Piclaw" }, { status: 503 });
    }
    return runningHub().enroll(request);
  },
});

/** `desk!@lights` takes a colour, and `desk!@METHOD` a JSON object of parameters. */
async function send({ source_chat_jid, address, content }: ChatRequest) {
  const target = address.target.replace(/^@/, "");
  const [method, params] =
    target === "lights" ? ["lights.set_color", { color: content }] : [target, parseObject(content)];
  if (!params) throw new Error(`Send ${address.raw} a JSON object of parameters.`);
  const result = await runningHub().call(address.peer, method, params);
  return { status: "delivered", source_chat_jid, target_address: address.raw, result };
}

/** The operator's /board command. Answers are Markdown. */

import type { Hub } from "./hub";
import { fingerprint } from "./trust";

const USAGE = `\`\`\`
/board                              list the boards
/board token NAME                   make the line that enrolls a board
/board deliver NAME AGENT EVENT...  send those events, and only those, to that agent
/board mute NAME                    send no events
/board revoke NAME                  stop trusting a board
\`\`\``;

export async function operate(hub: Hub, line: string): Promise<string> {
  const [verb = "list", name, agent, ...events] = line.match(/[^\s,]+/g) ?? [];
  if (verb === "list" && !name) return list(hub);
  if (verb === "token" && name && !agent) {
    const enroll = `enroll ${hub.trust.issueToken(name)} ${hub.config.apiUrl} ${hub.config.socketUrl}`;
    return `Paste this into the board's console within 15 minutes:\n\n\`\`\`\n${enroll}\n\`\`\``;
  }
  if (verb === "deliver" && name && agent && events.length) {
    const route = { agent: agent.replace(/^@/, ""), events: [...new Set(events)] };
    const unknown = await hub.setRoute(name, route);
    return list(hub) + (unknown.length ? `\n\nThis board has no event ${unknown.join(", ")}.` : "");
  }
  if (verb === "mute" && name && !agent) {
    await hub.setRoute(name, undefined);
    return list(hub);
  }
  if (verb === "revoke" && name && !agent) {
    hub.revoke(name);
    return `Revoked ${name}.`;
  }
  return USAGE;
}

function list(hub: Hub): string {
  const lines = hub.trust.boards.map((board) => {
    const { name, route } = board;
    const delivery = route ? `sends ${route.events.join(", ")} to ${route.agent}` : "sends nothing";
    return `- ${name}: ${hub.link(name) ? "online" : "offline"}, ${delivery}; key ${fingerprint(board)}`;
  });
  return lines.join("\n") || `No board is enrolled.\n\n${USAGE}`;
}

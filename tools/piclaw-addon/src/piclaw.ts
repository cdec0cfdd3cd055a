/** The parts of Piclaw's add-on API that this add-on uses. Types only. */

export interface PeerMessage {
  target_agent_name: string;
  content: string;
  mode: "queue";
  source: {
    peer_instance_id: string;
    peer_fingerprint: string;
    peer_alias: string;
    agent_name: string;
    message_id: string;
    reply_address: string;
  };
}

export interface ChatRequest {
  source_chat_jid: string;
  address: { raw: string; peer: string; target: string };
  content: string;
}

export interface ChatTransport {
  id: string;
  kind: "bang";
  send(request: ChatRequest): Promise<Record<string, unknown>>;
}

export interface Messaging {
  version: number;
  getAddonDataDir(addonId: string): string;
  listAdvertisableAgents(): Promise<{ agent_name: string }[]>;
  resolveLocalTarget(target: { target_agent_name: string }): Promise<{ status: string }>;
  deliverPeerMessage(message: PeerMessage): Promise<unknown>;
  registerChatTransport(transport: ChatTransport): () => void;
}

export interface Route {
  addonId: string;
  prefix: string;
  methods: string[];
  maxBodyBytes: number;
  handler(request: Request, pathname: string): Promise<Response>;
}

export interface Runtime {
  messaging?: Messaging;
  externalRoutes?: { version: number; register(route: Route): () => void };
}

export interface Tool<Input> {
  name: string;
  label: string;
  description: string;
  parameters: object;
  execute(
    callId: string,
    input: Input,
  ): Promise<{ content: { type: "text"; text: string }[]; details: object }>;
}

export interface Command {
  description: string;
  handler(line: string): Promise<void>;
}

export interface ExtensionApi {
  registerTool<Input>(tool: Tool<Input>): void;
  registerCommand(name: string, command: Command): void;
  sendMessage(message: { customType: string; content: string; display: boolean }): void;
}

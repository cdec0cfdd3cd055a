// The page's one connection: topics come in, requests go out.

const socket = new WebSocket(`ws://${location.host}/socket`);
const topics = new EventTarget();
const waiting = new Map();
let lastId = 0;

const publish = (topic, detail) => topics.dispatchEvent(new CustomEvent(topic, { detail }));

export function on(topic, listener) {
  topics.addEventListener(topic, (event) => listener(event.detail));
}

export function request(message) {
  return new Promise((resolve, reject) => {
    const text = JSON.stringify({ id: ++lastId, ...message });
    if (socket.readyState !== WebSocket.OPEN) throw new Error("The demo is not running.");
    // A board closes the link on a longer message.
    if (new Blob([text]).size > 16_300) throw new Error("A call is at most 16 KB.");
    waiting.set(lastId, { resolve, reject });
    socket.send(text);
  });
}

export const call = (method, params = {}) => request({ call: method, params });
export const wire = (change) => request({ wire: change });

on("reply", ({ id, result, error }) => {
  if (error) waiting.get(id).reject(new Error(error));
  else waiting.get(id).resolve(result);
  waiting.delete(id);
});

socket.onmessage = ({ data }) => {
  const { topic, value } = JSON.parse(data);
  publish(topic, value);
};
socket.onclose = () => {
  publish("status", { state: "stopped", error: "The demo has stopped", advice: "start it again" });
};

import { createRequire } from 'node:module';
import { promisify } from 'node:util';
import { grpc, GrpcClient } from 'google-gax';

const require = createRequire(import.meta.url);

export type StatusName = keyof typeof grpc.status;

export class Refusal extends Error {
  readonly code: number;

  constructor(status: StatusName, message: string) {
    super(message);
    this.code = grpc.status[status];
  }
}

export function demand(condition: unknown, message: string, status: StatusName = 'INVALID_ARGUMENT') {
  if (!condition) throw new Refusal(status, message);
}

/** Makes the next calls of a method fail: before they take effect or, with `applied`, after. */
export class Faults<Status> {
  private planned: { method: string; status: Status; applied: boolean }[] = [];

  failNext(method: string, status: Status, { applied = false, times = 1 } = {}) {
    for (let time = 0; time < times; time++) this.planned.push({ method, status, applied });
  }

  take(method: string) {
    const index = this.planned.findIndex((fault) => fault.method === method);
    return index < 0 ? undefined : this.planned.splice(index, 1)[0];
  }

  clear() {
    this.planned = [];
  }
}

interface GrpcOptions {
  /** The client's package, whose own definitions of the messages are used. */
  client: string;
  /** Methods by name, for each service. */
  services: Record<string, Record<string, (request) => unknown>>;
  maxRequestBytes: number;
  onCall?: (method: string) => void;
}

export async function serveGrpc({ client, services, maxRequestBytes, onCall }: GrpcOptions) {
  const definitions = new GrpcClient().loadProtoJSON(require(`${client}/build/protos/protos.json`));
  const server = new grpc.Server({ 'grpc.max_receive_message_length': maxRequestBytes });
  const faults = new Faults<StatusName>();
  const handler = (method: string, answer) => (call, callback) => {
    onCall?.(method);
    const fault = faults.take(method);
    try {
      const response = !fault || fault.applied ? answer(call.request) : undefined;
      demand(!fault, 'A planned fault.', fault?.status);
      callback(null, response);
    } catch (error) {
      callback(error);
    }
  };
  for (const [name, methods] of Object.entries(services)) {
    const { service } = name.split('.').reduce((scope, part) => scope[part], definitions);
    const handlers = Object.entries(methods).map(([method, answer]) => [method, handler(method, answer)]);
    server.addService(service, Object.fromEntries(handlers));
  }
  const port = await promisify(server.bindAsync.bind(server))('127.0.0.1:0', grpc.ServerCredentials.createInsecure());
  return { host: `127.0.0.1:${port}`, faults, stop: () => server.forceShutdown() };
}

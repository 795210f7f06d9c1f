import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Logger } from 'pino';
import { z } from 'zod';
import type { Subscriber, UploadMessage } from '../topic';

/** Where the subscription of the dead-letter topic pushes. That of the uploads pushes to `/`. */
export const DEAD_LETTER_PATH = '/dead-letters';

const Push = z.object({ message: z.object({ data: z.base64() }), deliveryAttempt: z.number().default(1) });
const Message = z.object({ uploadId: z.string().min(1), project: z.string().optional() });

/** Answers Pub/Sub's pushes, whose JSON has been parsed. Anything but a success is pushed again. */
export function receivePushes(subscriber: Subscriber, log: Logger) {
  return async (request: IncomingMessage & { body?: unknown }, response: ServerResponse): Promise<void> => {
    let message: UploadMessage | undefined;
    try {
      const { message: pushed, deliveryAttempt } = Push.parse(request.body);
      message = Message.parse(JSON.parse(Buffer.from(pushed.data, 'base64').toString()));
      if (request.url === DEAD_LETTER_PATH) await subscriber.deadLetter(message);
      else await subscriber.deliver(message, deliveryAttempt > 1);
      response.writeHead(204).end();
    } catch (error) {
      // A message that names no upload never will, so it is acknowledged.
      log.error({ ...message, err: error }, message ? 'delivery failed' : 'message dropped');
      response.writeHead(message ? 503 : 204).end();
    }
  };
}

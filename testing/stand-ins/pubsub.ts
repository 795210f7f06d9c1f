import { setTimeout as sleep } from 'node:timers/promises';
import { demand, serveGrpc } from './grpc-server';

const MAX_REQUEST_BYTES = 10_000_000;
const ACKNOWLEDGING = new Set([102, 200, 201, 202, 204]);

const millisecondsOf = (duration) => Number(duration?.seconds ?? 0) * 1000 + (duration?.nanos ?? 0) / 1e6;

/** Topics with push subscriptions: backoff, dead letters, and no order. */
export async function startPubSub() {
  const subscriptionsByTopic = new Map<string, object[]>();
  const deliveries = new Set<Promise<void>>();
  const stopping = new AbortController();
  const usage = { published: 0, pushes: 0, deadLetters: 0 };

  function subscriptionsOf(topic: string) {
    demand(subscriptionsByTopic.has(topic), `Resource not found (resource=${topic}).`, 'NOT_FOUND');
    return subscriptionsByTopic.get(topic);
  }

  function publishOne(topic: string, { data, attributes }): string {
    demand(data.length > 0 || Object.keys(attributes).length > 0, 'A message needs data or an attribute.');
    const subscriptions = subscriptionsOf(topic);
    const message = { data, attributes, messageId: String(++usage.published), publishTime: new Date().toISOString() };
    for (const subscription of subscriptions) {
      const delivery = deliver(subscription, message).finally(() => deliveries.delete(delivery));
      deliveries.add(delivery);
    }
    return message.messageId;
  }

  async function deliver(subscription, message) {
    const { retryPolicy, deadLetterPolicy } = subscription;
    for (let attempt = 1; !stopping.signal.aborted && !(await push(subscription, message, attempt)); attempt++) {
      if (attempt === deadLetterPolicy?.maxDeliveryAttempts) {
        usage.deadLetters++;
        return void publishOne(deadLetterPolicy.deadLetterTopic, message);
      }
      const backoff = millisecondsOf(retryPolicy?.minimumBackoff) * 2 ** (attempt - 1);
      await sleep(Math.min(backoff, millisecondsOf(retryPolicy?.maximumBackoff)), undefined, { ref: false });
    }
  }

  function push({ name, pushConfig, ackDeadlineSeconds, deadLetterPolicy }, message, attempt: number) {
    usage.pushes++;
    const body = {
      message: { ...message, data: message.data.toString('base64') },
      subscription: name,
      deliveryAttempt: deadLetterPolicy ? attempt : undefined,
    };
    return fetch(pushConfig.pushEndpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout((ackDeadlineSeconds || 10) * 1000),
    }).then(
      ({ status }) => ACKNOWLEDGING.has(status),
      () => false,
    );
  }

  const publisher = {
    createTopic(topic) {
      demand(!subscriptionsByTopic.has(topic.name), 'The topic already exists.', 'ALREADY_EXISTS');
      subscriptionsByTopic.set(topic.name, []);
      return topic;
    },
    publish: ({ topic, messages }) => ({ messageIds: messages.map((message) => publishOne(topic, message)) }),
  };
  const subscriber = {
    createSubscription(subscription) {
      const attempts = subscription.deadLetterPolicy?.maxDeliveryAttempts ?? 5;
      demand(attempts >= 5 && attempts <= 100, 'A message is dead-lettered after 5 to 100 attempts.');
      subscriptionsOf(subscription.topic).push(subscription);
      return subscription;
    },
  };
  const server = await serveGrpc({
    client: '@google-cloud/pubsub',
    services: { 'google.pubsub.v1.Publisher': publisher, 'google.pubsub.v1.Subscriber': subscriber },
    maxRequestBytes: MAX_REQUEST_BYTES,
  });
  return {
    ...server,
    usage,
    /** Resolves once every message has been acknowledged. */
    async drained() {
      while (deliveries.size > 0) await Promise.all(deliveries);
    },
    stop() {
      stopping.abort();
      server.stop();
    },
  };
}

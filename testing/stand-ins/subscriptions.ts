import { PubSub } from '@google-cloud/pubsub';
import { DEAD_LETTER_PATH } from '../../shared/platform/google/push';

export interface Redelivery {
  /** 5 to 100. */
  attempts?: number;
  backoffMs?: number;
}

const durationOf = (ms: number) => ({ seconds: Math.floor(ms / 1000), nanos: (ms % 1000) * 1e6 });

/** Sets Pub/Sub up as Terraform does, but through the client, so that it works on Google's emulator too. */
export function pubSubSetup({ GOOGLE_CLOUD_PROJECT, PUBSUB_EMULATOR_HOST, VTS_TOPIC }: Record<string, string>) {
  const deadLetters = `${VTS_TOPIC}-dead-letters`;

  async function withClient(work: (pubsub: PubSub) => Promise<unknown>) {
    const pubsub = new PubSub({ projectId: GOOGLE_CLOUD_PROJECT, apiEndpoint: PUBSUB_EMULATOR_HOST });
    await work(pubsub).finally(() => pubsub.close());
  }

  return {
    createTopics: () =>
      withClient((pubsub) => Promise.all([VTS_TOPIC, deadLetters].map((name) => pubsub.createTopic(name)))),
    pushTo: (url: string, { attempts = 5, backoffMs = 10 }: Redelivery = {}) =>
      withClient(async (pubsub) => {
        const retryPolicy = { minimumBackoff: durationOf(backoffMs), maximumBackoff: durationOf(backoffMs * 8) };
        const common = { ackDeadlineSeconds: 600, retryPolicy };
        await pubsub.createSubscription(deadLetters, deadLetters, { ...common, pushEndpoint: url + DEAD_LETTER_PATH });
        await pubsub.createSubscription(VTS_TOPIC, VTS_TOPIC, {
          ...common,
          pushEndpoint: url,
          deadLetterPolicy: { deadLetterTopic: pubsub.topic(deadLetters).name, maxDeliveryAttempts: attempts },
        });
      }),
  };
}

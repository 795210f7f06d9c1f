import { generateKeyPairSync, randomUUID } from 'node:crypto';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import express from 'express';
import { openGooglePorts } from '../../shared/platform/google/ports';
import { receivePushes } from '../../shared/platform/google/push';
import type { Subscriber } from '../../shared/platform/topic';
import '../environment';
import { startDatastore } from './datastore';
import { serveHttp } from './http-server';
import { startPubSub } from './pubsub';
import { startStorage } from './storage';
import { pubSubSetup, type Redelivery } from './subscriptions';

const BUCKET = 'raw-uploads';

/** Signing a URL takes a service account's key. This one is made up here, and known only to the stand-in, so it is short. */
const signingKeys = generateKeyPairSync('rsa', { modulusLength: 1024 });
const ACCOUNT = JSON.stringify({
  type: 'service_account',
  client_email: 'upload@example.com',
  private_key: signingKeys.privateKey.export({ type: 'pkcs8', format: 'pem' }),
});

/** Google's own emulators, where these variables name them. Storage's needs a bucket named as here. */
export const EMULATORS = Object.fromEntries(
  Object.entries(process.env).filter(([name, host]) => /^(DATASTORE|PUBSUB|STORAGE)_EMULATOR_HOST$/.test(name) && host),
);

export interface CloudOptions {
  /** One write a second a group, 500 entities a commit and 25 groups a transaction. */
  legacy?: boolean;
  /** Settings of the product, and `*_EMULATOR_HOST` variables that replace a stand-in. */
  environment?: Record<string, string>;
}

/**
 * An empty project on loopback, with the real adapters and clients connected to it.
 *
 *     const cloud = await startCloud({ legacy: true });
 *     await cloud.subscribe(subscriber);
 *     await work(cloud.services);
 *     await cloud.pubsub.drained();
 *     const { calls, reads, writes } = cloud.datastore.takeUsage();
 *     await cloud.stop();
 */
export async function startCloud({ legacy, environment: overrides }: CloudOptions = {}) {
  const folder = await mkdtemp(join(tmpdir(), 'vts-cloud-'));
  await writeFile(join(folder, 'account.json'), ACCOUNT);
  const datastore = await startDatastore({ legacy });
  const pubsub = await startPubSub();
  const storage = await startStorage(BUCKET, signingKeys.publicKey);
  const endpoints = [];

  /** All that a function's process needs to use this project. */
  const environment = {
    METADATA_SERVER_DETECTION: 'none',
    GOOGLE_APPLICATION_CREDENTIALS: join(folder, 'account.json'),
    // Google's emulators outlive a test, and keep projects apart.
    GOOGLE_CLOUD_PROJECT: `test-${randomUUID().slice(0, 8)}`,
    DATASTORE_EMULATOR_HOST: datastore.host,
    PUBSUB_EMULATOR_HOST: pubsub.host,
    STORAGE_EMULATOR_HOST: storage.url,
    VTS_BUCKET: BUCKET,
    VTS_TOPIC: 'uploads',
    VTS_LOG_LEVEL: 'silent',
    ...overrides,
  };
  const { createTopics, pushTo } = pubSubSetup(environment);
  await createTopics();
  const services = openGooglePorts(environment);

  return {
    services,
    environment,
    datastore,
    pubsub,
    storage,
    /** Has the topic push to an ingest function. */
    pushTo,
    /** Has the topic push to a subscriber in this process. */
    async subscribe(subscriber: Subscriber, redelivery?: Redelivery) {
      const endpoint = await serveHttp(express().use(express.json(), receivePushes(subscriber, services.log)));
      endpoints.push(endpoint);
      await pushTo(endpoint.url, redelivery);
    },
    async stop() {
      pubsub.stop();
      await Promise.all(endpoints.map((endpoint) => endpoint.stop()));
      await services.close();
      datastore.stop();
      await storage.stop();
      await rm(folder, { recursive: true });
    },
  };
}

export type Cloud = Awaited<ReturnType<typeof startCloud>>;

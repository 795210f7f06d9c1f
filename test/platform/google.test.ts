import { randomBytes } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { PubSub } from '@google-cloud/pubsub';
import { CommitTooLarge, Contention, TransientFault } from '../../shared/platform/faults';
import { startCloud } from '../../testing/stand-ins';
import { bytesOf, collect, range } from './platforms';

const key = ['Test', 'module'];
let cloud, entities, objects, topic;

function inEachTestUseCloud(options = {}) {
  beforeEach(async () => {
    cloud = await startCloud(options);
    ({ entities, objects, topic } = cloud.services);
  });
  afterEach(() => cloud.stop());
}

async function readThenWrite(transaction) {
  await transaction.get([key]);
  transaction.put([{ key, document: 'written' }]);
}

describe('Datastore', () => {
  inEachTestUseCloud();

  it('spends two calls on a transaction that reads and writes', async () => {
    await entities.transact(readThenWrite);
    expect(cloud.datastore.takeUsage()).toMatchObject({ calls: 2, reads: 1, writes: 1 });
  });

  it('opens one transaction for parallel reads, however many calls they take', async () => {
    const open = await entities.transact(async (transaction) => {
      await Promise.all([transaction.get(range(2500).map((index) => ['Test', `${index}`])), transaction.get([key])]);
      return cloud.datastore.database.openTransactions.size;
    });
    expect([open, cloud.datastore.database.openTransactions.size]).toEqual([1, 0]);
  });

  it('frees the locks of a transaction whose work throws', async () => {
    const attempt = entities.transact((transaction) => transaction.get([key]).then(() => Promise.reject(Error('no'))));
    await expect(attempt).rejects.toThrow('no');
    expect(cloud.datastore.database.openTransactions.size).toBe(0);
  });

  it('reports a lost race as contention, not as the failure of the rollback after it', async () => {
    const attempt = entities.transact(async (transaction) => {
      await readThenWrite(transaction);
      await entities.put([{ key, document: 'rival' }]);
    });
    await expect(attempt).rejects.toThrow(/too much contention/);
    await expect(attempt).rejects.toBeInstanceOf(Contention);
    expect(await entities.get([key])).toEqual([{ key, document: 'rival' }]);
  });

  it('deletes at once more than a commit may hold, which a transaction cannot', async () => {
    const keys = range(25).map((index) => ['Large', `${index}`]);
    await entities.put(keys.map((key) => ({ key, bytes: Buffer.alloc(900_000) })));
    await expect(entities.transact(async (transaction) => transaction.delete(keys))).rejects.toThrow(CommitTooLarge);
    await entities.delete(keys);
    expect(await entities.queryKeys({ kind: 'Large', limit: 1 })).toEqual([]);
  });

  it.each([
    ['pauses for 59 s, four times', [59, 59, 59, 59], 'written'],
    ['pauses for 61 s', [61], 'expired'],
    ['goes on for 275 s', [55, 55, 55, 55, 55], 'expired'],
  ])('lets a transaction that %s live only within its limits', async (_, pauses, outcome) => {
    let now = Date.now();
    cloud.datastore.database.now = () => now;
    const attempt = entities.transact(async (transaction) => {
      for (const seconds of pauses) {
        await readThenWrite(transaction);
        now += seconds * 1000;
      }
      return 'written';
    });
    expect(await attempt.catch((error) => error instanceof Contention && 'expired')).toBe(outcome);
  });

  it('reports an expired transaction as contention, so that it is run again', async () => {
    const attempt = entities.transact(async (transaction) => {
      await readThenWrite(transaction);
      cloud.datastore.database.openTransactions.clear();
    });
    await expect(attempt).rejects.toBeInstanceOf(Contention);
  });

  it.each(['UNAVAILABLE', 'DEADLINE_EXCEEDED', 'RESOURCE_EXHAUSTED', 'INTERNAL'])(
    'reports %s as transient, and does not repeat a commit that may have been applied',
    async (status) => {
      cloud.datastore.faults.failNext('commit', status, { applied: true });
      await expect(entities.insert({ key })).rejects.toBeInstanceOf(TransientFault);
      expect(cloud.datastore.takeUsage()).toMatchObject({ calls: 1, writes: 1 });
    },
  );

  it('reports a refusal as final', async () => {
    cloud.datastore.faults.failNext('lookup', 'PERMISSION_DENIED');
    await expect(entities.get([key])).rejects.not.toBeInstanceOf(TransientFault);
  });

  it('reads on through a short outage, and gives up on a long one', async () => {
    cloud.datastore.faults.failNext('lookup', 'UNAVAILABLE', { times: 2 });
    expect(await entities.get([key])).toEqual([undefined]);
    cloud.datastore.faults.failNext('lookup', 'UNAVAILABLE', { times: 10 });
    await expect(entities.get([key])).rejects.toBeInstanceOf(TransientFault);
  });

  it('bills keys and projections as one read a query', async () => {
    await entities.put(range(50).map((index) => ({ key: ['Test', `${index}`] })));
    await entities.queryKeys({ kind: 'Test', limit: 100 });
    expect(cloud.datastore.takeUsage()).toMatchObject({ calls: 2, writes: 50, reads: 1, smallReads: 50 });
  });

  it.each([
    ['Test', ['passCount']],
    ['Other', ['passCount', 'failCount', 'summary']],
  ])('is refused a projection of %s on %j, whose index Terraform lacks', async (kind, project) => {
    await expect(entities.querySorted({ kind, orderBy: 'name', project, limit: 1 })).rejects.toThrow(
      /no matching index/,
    );
  });
});

describe('Datastore under the legacy limits', () => {
  inEachTestUseCloud({ legacy: true });

  it('puts more than 500 entities in a group, which takes one commit a second', async () => {
    await entities.put(range(1001).map((index) => ({ key: [...key, 'Run', `${index}`] })));
    expect(await entities.queryKeys({ kind: 'Run', limit: 2000 })).toHaveLength(1001);
  });

  it('loses a transaction to a write anywhere in its group', async () => {
    const attempt = entities.transact(async (transaction) => {
      await readThenWrite(transaction);
      await entities.put([{ key: [...key, 'Run', 'other'] }]);
    });
    await expect(attempt).rejects.toBeInstanceOf(Contention);
  });

  it.each([
    [/too many entity groups/, range(26).map((index) => ['Test', `${index}`])],
    [/more than 500 entities/, range(501).map((index) => [...key, 'Run', `${index}`])],
  ])('is refused a transaction with %s', async (message, keys) => {
    await expect(entities.transact(async (transaction) => transaction.delete(keys))).rejects.toThrow(message);
  });
});

describe('Cloud Storage', () => {
  inEachTestUseCloud();
  const content = randomBytes(200_000);
  const stream = async function* () {
    yield content;
  };

  it('spends one request on a buffer', async () => {
    await objects.put('raw', content);
    expect(cloud.storage.usage.calls).toBe(1);
  });

  it.each([
    ['a buffer', 'POST', () => content],
    ['a stream', 'PUT', stream],
  ])('stores %s once when the answer to the first attempt is lost', async (_, method, source) => {
    cloud.storage.faults.failNext(method, 503, { applied: true });
    await objects.put('raw', source());
    expect(cloud.storage.usage.writes).toBe(1);
    expect((await bytesOf(objects.read('raw'))).equals(content)).toBe(true);
  });

  it('reports a lasting outage as transient', async () => {
    for (const method of ['POST', 'GET', 'DELETE']) cloud.storage.faults.failNext(method, 503, { times: 100 });
    const outcomes = await Promise.allSettled([
      objects.put('raw', content),
      objects.put('raw', stream()),
      objects.stat('raw'),
      objects.delete('raw'),
      bytesOf(objects.read('raw')),
      collect(objects.list('uploads/')),
    ]);
    expect(outcomes.map(({ reason }) => reason)).toEqual(Array(6).fill(expect.any(TransientFault)));
  });

  it.each([undefined, { start: 5, end: 150_000 }])('goes on with a download that breaks off: %j', async (part) => {
    await objects.put('raw', content);
    cloud.storage.faults.failNext('GET', 'cut', { applied: true, times: 4 });
    expect((await bytesOf(objects.read('raw', part))).equals(content.subarray(part?.start, part?.end))).toBe(true);
  });

  it('reports a download that arrives damaged as transient', async () => {
    await objects.put('raw', content);
    cloud.storage.objects.get('raw').content[7] ^= 1;
    await expect(bytesOf(objects.read('raw'))).rejects.toBeInstanceOf(TransientFault);
  });

  describe('by a signed URL', () => {
    const put = async ({ url, headers }, body, more = {}) =>
      (await fetch(url, { method: 'PUT', headers: { ...headers, ...more }, body })).status;

    it('takes one object, up to the size that was signed', async () => {
      const signed = await objects.signPut('incoming/a.b', 5);
      expect(await put(signed, 'longer')).toBe(400);
      expect(await put(signed, 'longer', { 'x-goog-content-length-range': '0,99' })).toBe(403);
      expect(await put(signed, 'first')).toBe(200);
      expect(await put(signed, 'again')).toBe(412);
      expect(String(await bytesOf(objects.read('incoming/a.b')))).toBe('first');
    });

    it('gives back the bytes that were sent, even if they were labelled as gzip', async () => {
      const packed = gzipSync(Buffer.alloc(1_000_000));
      await put(await objects.signPut('raw', packed.length), packed, { 'content-encoding': 'gzip' });
      expect((await bytesOf(objects.read('raw'))).equals(packed)).toBe(true);
    });
  });
});

describe('Pub/Sub', () => {
  inEachTestUseCloud();

  it('publishes on through a short outage, and reports a long one as transient', async () => {
    cloud.pubsub.faults.failNext('publish', 'UNAVAILABLE');
    await topic.publish({ uploadId: 'a' });
    cloud.pubsub.faults.failNext('publish', 'UNAVAILABLE', { times: 10 });
    await expect(topic.publish({ uploadId: 'b' })).rejects.toBeInstanceOf(TransientFault);
    expect(cloud.pubsub.usage.published).toBe(1);
  });

  it('drops a message that names no upload, so that it does not come back for days', async () => {
    const { GOOGLE_CLOUD_PROJECT: projectId, PUBSUB_EMULATOR_HOST: apiEndpoint, VTS_TOPIC } = cloud.environment;
    const received = [];
    const record = async (message) => void received.push(message);
    await cloud.subscribe({ deliver: record, deadLetter: record });
    const pubsub = new PubSub({ projectId, apiEndpoint });
    await pubsub.topic(VTS_TOPIC).publishMessage({ data: Buffer.from('hello') });
    await pubsub.close();
    await cloud.pubsub.drained();
    expect(received).toEqual([]);
    expect(cloud.pubsub.usage.pushes).toBe(1);
  });
});

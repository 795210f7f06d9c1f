import { copyOfFixture } from '../stored-data/story';
import { serve } from '../support/cli';

it('has every breakage of a format 1 folder in the queue, and can mark a vague cluster of it', async () => {
  const server = await serve({ data: copyOfFixture('1') });
  const [clusters, queue] = [await server.list('/clusters'), await server.list('/triage')];
  const countsOf = (rows) => Object.fromEntries(rows.map(({ id, count }) => [id, count]));
  expect(countsOf(queue)).toEqual(countsOf(clusters));

  const { id, site } = queue.find(({ reason }) => reason === 'expected *, got *');
  expect(site).toBe('C');
  await server.call('POST', '/known-issues', await server.get(`/clusters/${id}/known-issue-draft`));
  expect(await server.list('/triage', { cluster: id })).toMatchObject([{ state: 'known' }]);
});

// Who owns what in the simulated lab, and where its bugs go. Some modules have no owner yet, as in any lab.
import { callApi, type Connection } from '../../shared/model/api/client';
import { putOwnerAddresses, putOwners } from '../../shared/model/api/owners';
import { putTracker } from '../../shared/model/api/triage';

const MODULES_OF_TEAMS = {
  Camera: ['*Camera*'],
  Connectivity: ['*Bluetooth*', '*Wifi*', 'CtsNet*', '*Nfc*', '*Gnss*'],
  Graphics: ['CtsGraphics*', 'CtsView*', 'CtsDeqp*'],
  Media: ['CtsMedia*', '*Audio*'],
  Security: ['*KeyMint*', 'CtsPermission*'],
};

export async function nameOwners(server: Connection): Promise<void> {
  const teams = Object.entries(MODULES_OF_TEAMS);
  const rules = teams.flatMap(([owner, modules]) => modules.map((module) => ({ module, owner })));
  const ofCases = { module: 'CtsMedia*', case: '*PlaybackTest#*', owner: 'Graphics' };
  await callApi(server, putOwners, { body: { rules: [...rules, ofCases] } });
  for (const [name] of teams) {
    const addresses = [`${name.toLowerCase()}@example.com`];
    await callApi(server, putOwnerAddresses, { params: { name }, body: { addresses } });
  }
  await callApi(server, putTracker, { body: { type: 'gitlab', url: 'https://issues.example.com/android/platform' } });
}

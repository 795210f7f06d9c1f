import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';
import { startLab } from '../support/lab';

it('keeps on runs and plan runs what a results folder says of its build', async () => {
  const [vendor, system] = [
    'acme/heron/heron:14/UP1A/77:user/release-keys',
    'google/gsi_arm64/generic:15/AP3A/9:user/release-keys',
  ];
  const xml = `<Result start="1767225600000" suite_name="CTS" suite_variant="CTS_ON_GSI" suite_version="15_r3" suite_plan="cts-on-gsi">
<Build build_fingerprint="${system}" build_vendor_fingerprint="${vendor}" build_version_security_patch="2025-12-05" build_version_base_os="base"/>
<Module name="M" abi="arm64-v8a" done="true"><TestCase name="C"><Test result="pass" name="a"/></TestCase></Module></Result>`;
  const properties = JSON.stringify({ ro_property: [{ name: 'ro.build.date.utc', value: '1767139200' }] }, null, 2);
  const zip = new ZipFile();
  zip.addBuffer(Buffer.from(xml), '2026.01.01_00.00.00/test_result.xml');
  zip.addBuffer(Buffer.from(properties), '2026.01.01_00.00.00/device-info-files/PropertyDeviceInfo.deviceinfo.json');
  zip.end();
  const lab = await startLab();
  await lab.upload(await buffer(zip.outputStream));
  const expected = {
    ...{ suite: 'CTS_ON_GSI', suiteVersion: '15_r3', brand: 'acme', keys: 'release-keys' },
    ...{ fingerprint: vendor, vendorFingerprint: vendor, systemFingerprint: system },
    ...{ securityPatch: '2025-12-05', baseOs: 'base' },
    ...{ builtAt: '2025-12-31T00:00:00.000Z', resultsFolder: '2026.01.01_00.00.00' },
  };
  const [{ id }] = await lab.list('/tests/M/runs');
  expect(await lab.get(`/tests/M/runs/${id}`)).toMatchObject(expected);
  expect(await lab.list('/plan-runs')).toMatchObject([expected]);
});

const DAY_MS = 24 * 3600_000;
const FIRST_START_MS = Date.UTC(2026, 0, 1);

export const escapeXml = (text) => text.replace(/[<>&"\n\r\t]/g, (special) => `&#${special.charCodeAt(0)};`);

/**
 * A Tradefed result. `modules` is a list of `{name, abi, done, cases}`, and `cases` maps each method of the class `C` to
 * a result word, or to `[word, message]`. Its cases are therefore named `C#method`. Build N starts on day N by default.
 */
export function tradefedXml({
  modules,
  build = '1',
  start,
  host = 'host-1',
  product = 'heron',
  command = 'vts',
  history = [],
  suite = 'VTS',
  suiteVersion = '',
  brand = 'example',
  keys = 'test-keys',
}) {
  const startMs = start ?? FIRST_START_MS + (Number(build) % 1000 || 0) * DAY_MS;
  const testOf = ([name, outcome]) => {
    const [result, message] = [outcome].flat();
    const failure = message
      ? `<Failure message="${escapeXml(message)}"><StackTrace>${escapeXml(message)}\n\tat C</StackTrace></Failure>`
      : '';
    return `<Test result="${result}" name="${escapeXml(name)}">${failure}</Test>`;
  };
  const moduleOf = ({ name, abi = 'arm64-v8a', done = true, cases }) =>
    `<Module name="${escapeXml(name)}" abi="${abi}" done="${done}"><TestCase name="C">\n${Object.entries(cases).map(testOf).join('\n')}</TestCase></Module>`;
  return `<?xml version='1.0' encoding='UTF-8'?>
<Result start="${startMs}" end="${startMs + 60_000}" suite_name="${suite}"${suiteVersion && ` suite_version="${suiteVersion}"`} suite_plan="vts" suite_build_number="900" report_version="5.0" host_name="${host}" command_line_args="${command}" devices="SERIAL1">
<Build build_fingerprint="${brand}/${product}/${product}:14/UP1A/${build}:userdebug/${keys}" build_version_incremental="${build}" build_version_release="14" build_product="${product}" build_type="userdebug"/>
<RunHistory>${history.map((earlier) => `<Run start="${earlier}" end="${earlier + 60_000}"/>`).join('')}</RunHistory>
${modules.map(moduleOf).join('\n')}
</Result>`;
}

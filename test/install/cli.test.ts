import { readdirSync, readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { runCli } from '../support/cli';

it('depends on exactly the packages that the built CLI loads', () => {
  const built = readdirSync('dist/cli').map((name) => readFileSync(`dist/cli/${name}`, 'utf8'));
  const imports = built
    .join('\n')
    .matchAll(/(?:^import (?:[^;]* from )?|import\()"(?!node:|\.)((?:@[\w.-]+\/)?[\w.-]+)/gm);
  const packages = [...imports].map(([, name]) => name).filter((name) => !isBuiltin(name));
  const { dependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  expect(new Set(Object.keys(dependencies))).toEqual(new Set(packages));
});

/** The files that are loaded before any command runs, and the packages that they import. */
function loadedAtStart() {
  const loaded = new Set(['./main.js']);
  for (const name of loaded) {
    const text = name.startsWith('./') ? readFileSync(`dist/cli/${name}`, 'utf8') : '';
    for (const [, next] of text.matchAll(/^import (?:[^;]* from )?"(?!node:)([^"]+)"/gm)) loaded.add(next);
  }
  return [...loaded];
}

it("starts without loading the server or Google's clients", () => {
  const loaded = loadedAtStart();
  expect(loaded).toContain('commander');
  expect(loaded.filter((name) => ['express', 'better-sqlite3', 'pino', 'saxes'].includes(name))).toEqual([]);
  const texts = loaded.filter((name) => name.startsWith('./')).map((name) => readFileSync(`dist/cli/${name}`, 'utf8'));
  const sources = texts.join('').match(/(?<=^\/\/ )\S+\.[cm]?[jt]s$/gm);
  expect(sources).toContain('cli/main.ts');
  expect(sources.filter((path) => /node_modules\/@?google|^shared\/(storage|http)\//.test(path))).toEqual([]);
});

it('has examples in the help of every command', async () => {
  const commands = [[]];
  for (const command of commands) {
    const { stdout } = await runCli([...command, '--help']);
    expect(stdout.split('Examples:')[1]).toContain(['vts-dashboard', ...command].join(' '));
    const listed = /^Commands:\n(.*?)\n\n/ms.exec(stdout)?.[1].match(/(?<=^ {2})(?!help)[\w-]+/gm) ?? [];
    commands.push(...listed.map((name) => [...command, name]));
  }
  expect(commands).toContainEqual(['token', 'revoke']);
});

it('names the setting that a misspelt variable was meant for, and leaves other variables be', async () => {
  const slips = {
    VTS_PROT: 'VTS_PORT',
    VTS_DATA_DIR: 'VTS_DATA',
    VTS_REQUIRE_SIGNIN: 'VTS_REQUIRE_SIGN_IN',
    vts_smtp_url: 'VTS_SMTP_URL',
  };
  const { stderr } = await runCli(['--version'], { ...slips, VTS_ROOT: '/', VTS_PYPI_PATH: '/', VTS_TOKEN: 'secret' });
  expect(stderr.trim().split('\n')).toEqual(
    Object.entries(slips).map(
      ([given, meant]) => `vts-dashboard: ${given} is not a setting, and is ignored. Did you mean ${meant}?`,
    ),
  );
});

// Some names exist only in builds that went wrong, so no later build can pass them. Such a name stands for other cases,
// and passes with them.
import { PROCESS_FAILURE } from '../../../model/cases';

/** What JUnit 4, Gradle, `am instrument`, Mobly, Mocha and Go call a failure outside the tests of a class. */
const MADE_UP_METHOD =
  /#(initializationError|classMethod|executionError|null|(setup|teardown)_class|pre_run|clean_up|TestMain|[^#]*"(before|after) (all|each)" hook[^#]*)( \[.*\])?$/;

/**
 * The beginnings of the names that `name` stands for, in a build that lacks it. `isWhole` says that the build ran every
 * case that the module has: in any other, an ordinary case may just have been left out.
 */
export function prefixesStoodFor(name: string, isWhole: boolean): string[] {
  const madeUp = MADE_UP_METHOD.exec(name);
  if (madeUp) return [name.slice(0, madeUp.index + 1)];
  if (!isWhole) return [];
  if (name === PROCESS_FAILURE) return [''];
  // A case has its plain name in a build that lacks its twin, as when one Gradle variant did not run.
  const twins = `${name} [`;
  // Surefire, pytest and KTAP report a class, file or suite that fails by itself under its own name.
  return name.includes('#') ? [twins] : [twins, `${name}#`, `${name}.`, `${name}/`];
}

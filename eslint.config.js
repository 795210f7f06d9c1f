import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default typescript.config(
  { ignores: ['dist', 'test/fixtures'] },
  js.configs.recommended,
  typescript.configs.strict,
  {
    languageOptions: { globals: { ...globals.node, ...globals.jest } },
    rules: { '@typescript-eslint/no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }] },
  },
  {
    files: ['{functions,shared,cli,dashboard}/**/*.{ts,tsx}'],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/no-floating-promises': 'error',
      '@typescript-eslint/await-thenable': 'error',
      '@typescript-eslint/no-unsafe-assignment': 'error',
    },
  },
  // With noUncheckedIndexedAccess, `!` marks an index that the loop around it keeps in range.
  { rules: { '@typescript-eslint/no-non-null-assertion': 'off' } },
  {
    files: ['{functions,shared/features,shared/auth}/**/*.ts'],
    ignores: ['**/store/**', '**/store.ts'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: 'CallExpression > MemberExpression[property.name=/^query(Keys|Sorted)?$/]',
          message: "Only a feature's store names kinds and indexes. Add a function to it.",
        },
      ],
    },
  },
);

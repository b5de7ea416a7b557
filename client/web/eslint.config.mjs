import js from '@eslint/js';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default [
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    languageOptions: {globals: globals.nodeBuiltin},
    rules: {
      '@typescript-eslint/no-unused-expressions': 'error',
      'eqeqeq': 'error',
      'max-len': ['error', 130],
      'no-restricted-properties': ['error', {property: 'innerHTML', message: 'Text from a server must stay text.'}],
    },
  },
];

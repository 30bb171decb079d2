/** The import boundaries that docs/architecture.md describes. */
const runtime = { dependencyTypesNot: ['type-only'] };
const eager = { dependencyTypesNot: ['type-only', 'dynamic-import'] };

module.exports = {
  forbidden: [
    {
      name: 'no-cycles',
      severity: 'error',
      from: {},
      to: { circular: true, viaOnly: eager },
    },
    {
      name: 'core-knows-no-editor-or-view',
      severity: 'error',
      from: { path: '^core/' },
      to: { path: '^(extension/|media/|vscode$)|@types/vscode' },
    },
    {
      name: 'panel-takes-only-types-from-core',
      severity: 'error',
      from: { path: '^media/' },
      to: { path: '^(core|extension)/', ...runtime },
    },
    {
      name: 'toolkit-enters-through-one-module',
      severity: 'error',
      from: { pathNot: '^media/toolkit\\.ts$' },
      to: { path: '@vscode/webview-ui-toolkit' },
    },
    {
      name: 'system-is-the-bottom-layer',
      severity: 'error',
      from: { path: '^core/system/' },
      to: { path: '^core/(?!system/)' },
    },
    {
      name: 'relay-loads-no-library',
      severity: 'error',
      from: { path: '^core/(relay/|cli/main\\.ts)' },
      to: { path: 'node_modules', ...eager },
    },
    {
      name: 'source-imports-no-test',
      severity: 'error',
      from: {},
      to: { path: '^test/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default'],
    },
  },
};

// Gets the build tools before npm packs the project or installs it from a git URL.
const { env } = process;

if (env.npm_config_global === 'true') {
  // From a git URL, npm would link the command to a clone that it then deletes.
  if (env._PACOTE_NO_PREPARE_ && env.npm_config_install_links !== 'true') {
    console.error('To install globally from a git URL, add --install-links.');
    process.exit(1);
  }
  env.npm_config_global = 'false';
}
await import('./install.mjs');

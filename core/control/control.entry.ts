import { loadCore } from '../loader/load-core';

export const {
  bridgePanel,
  connectControl,
  installShellCommand,
  panelPage,
  refreshShellCommand,
  updateFile,
} = await loadCore().editor();

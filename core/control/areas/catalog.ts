import { install, planInstall } from '../../catalog/install';
import { searchCatalog } from '../../catalog/search';
import type { Area, LocalContext } from '../area';

export const operations: Area<'catalog', LocalContext> = {
  'catalog.search': searchCatalog,
  'catalog.plan': planInstall,
  'catalog.install': install,
};

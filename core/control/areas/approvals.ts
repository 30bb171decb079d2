import type { Area, HubContext } from '../area';

export const operations: Area<'approvals', HubContext> = {
  'approvals.list': (_input, { gateway }) => gateway.approvals.list(),

  'approvals.answer': ({ id, answer }, { gateway }) => {
    gateway.approvals.answer(id, answer);
    return null;
  },
};
